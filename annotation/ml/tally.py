"""Counts what a model is trained on, and says when that is not enough."""

from collections import Counter

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import NEGATIVE, NEUTRAL, POSITIVE, ModelKind
from annotation.ml.interfaces import Example

_NO_LABELS = {
    ModelKind.PRM: "There are no step labels to train on. Label about 20 solutions of the train split, or import "
    "labels, then train again.",
    ModelKind.ORM: "There are no graded solutions to train on. Import solutions to train problems that have a "
    "reference answer, then train again.",
}
_NO_ERRORS = {
    ModelKind.PRM: "No step is labelled negative, so the model cannot learn what an error looks like. Label some "
    "solutions with a wrong answer, then train again.",
    ModelKind.ORM: "Every graded solution is correct, so the model cannot learn what a wrong one looks like. Import "
    "some with a wrong answer, then train again.",
}
_ONLY_ERRORS = {
    ModelKind.PRM: "Every labelled step is negative, so the model cannot learn what a good step looks like. Label "
    "some solutions with a correct answer, then train again.",
    ModelKind.ORM: "Every graded solution is wrong, so the model cannot learn what a correct one looks like. Import "
    "some with a correct answer, then train again.",
}


class Tally:
    def __init__(self, kind: ModelKind) -> None:
        self._kind = kind
        self._problems = 0
        self._solutions = 0
        self._stand_ins = 0
        self._ratings: Counter[int] = Counter()

    @property
    def labels(self) -> int:
        return self._ratings.total()

    def add(self, example: Example) -> Example:
        """Returns the example with only the targets that have something to learn from."""
        targets = []
        for target in example.targets:
            if target.weight > 0 and (ratings := example.ratings(target, self._kind)[target.start :]):
                targets.append(target)
                self._ratings.update(() if target.stand_in else ratings)
        labelled = {target.solution for target in targets if not target.stand_in}
        self._problems += bool(labelled)
        self._solutions += len(labelled)
        self._stand_ins += sum(target.stand_in for target in targets)
        return Example(example.attempts, targets)

    def check(self) -> None:
        if not self.labels:
            raise InvalidInput(_NO_LABELS[self._kind])
        if not self._ratings[NEGATIVE]:
            raise InvalidInput(_NO_ERRORS[self._kind])
        if self._ratings[NEGATIVE] == self.labels:
            raise InvalidInput(_ONLY_ERRORS[self._kind])

    def figures(self) -> dict[str, float]:
        names = {POSITIVE: "positive", NEUTRAL: "neutral", NEGATIVE: "negative"}
        if self._kind is ModelKind.ORM:
            names = {POSITIVE: "correct", NEGATIVE: "wrong"}
        counts = {name: self._ratings[rating] for rating, name in names.items()}
        counts |= {"stand_ins": self._stand_ins} if self._stand_ins else {}
        return {"problems": self._problems, "solutions": self._solutions, "labels": self.labels, **counts}
