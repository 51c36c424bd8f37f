from dataclasses import dataclass

from annotation.core.assist import Ask, Goal
from annotation.core.options import InvalidOption, Options, option, same_as
from annotation.core.selection import MAX_SEED
from annotation.core.vocabulary import Split

_MOST_SIZES = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class EvaluationOptions(Options):
    """Each experiment reads some of them."""

    model: str | None = option("Reward model", "By default, the current one.", None, blank="the current one", main=True)
    orm: str | None = option("Outcome model (ORM)", "An outcome model to compare it with.", None, main=True)
    teacher: str | None = option("Teacher model", "A PRM whose scores stand in for people's labels.", None, main=True)
    split: Split = option("Split", "The problems to evaluate on.", Split.TEST, main=True)
    n: tuple[int, ...] = option(
        "Values of N",
        "The numbers of solutions to pick among, such as 1,4,16. By default, doubling up to all that there are.",
        (),
        within=(1, 1_000_000),
    )
    by: str | None = option("Break down by", "A metadata field, such as subject, or generator.", None, metavar="FIELD")
    threshold: float | None = option(
        "Score threshold",
        "A step below it is negative. By default 0.8 for a teacher, and for first error chosen on the other split.",
        None,
        within=(0, 1),
    )
    max_error: float = same_as(Goal, "max_error")
    confidence: float = same_as(Goal, "confidence")
    ask: Ask = same_as(Goal, "ask")
    models: tuple[str, ...] = same_as(Goal, "models")
    seeds: int = option(
        "Repetitions", "How many times to run the experiment, each with another seed.", 6, within=(1, 1000)
    )
    seed: int = option("Random seed", "Repeats the random draws.", 0, within=(0, MAX_SEED))

    def check(self) -> None:
        if len(self.n) > _MOST_SIZES:
            raise InvalidOption("{} takes up to {most} numbers. Give fewer.", "n", most=_MOST_SIZES)
