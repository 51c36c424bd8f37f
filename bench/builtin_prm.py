"""Compares the built-in PRM with a plain baseline on ProcessBench.

OMP_NUM_THREADS=1 python bench/builtin_prm.py ../shared/data/processbench/{gsm8k,math}.json
"""

import argparse
import json
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from annotation.core.first_error import Case, accuracy, best_threshold, first_predicted_error
from annotation.core.progress import silent
from annotation.core.vocabulary import NEGATIVE, POSITIVE, ModelKind
from annotation.ml.builtin import training as builtin
from annotation.ml.builtin.model import Model
from annotation.ml.interfaces import Attempts, Example, Target

FOLDS = 5
# Gives the step scores of each solution of each example, in order.
Predict = Callable[[Sequence[Example]], list[Sequence[float]]]
Train = Callable[[Sequence[Example]], Predict]
# A scored solution, and the threshold at which it is judged.
Judged = tuple[Case, float]


def read(paths: Sequence[Path]) -> list[Example]:
    by_problem = defaultdict(list)
    for path in paths:
        for record in json.loads(path.read_text(encoding="utf-8")):
            by_problem[record["problem"]].append(record)
    return [
        Example(
            Attempts(problem, [record["steps"] for record in records]),
            [Target(index, ratings(record["label"], len(record["steps"]))) for index, record in enumerate(records)],
        )
        for problem, records in by_problem.items()
    ]


def ratings(first_error: int, steps: int) -> list[int]:
    return [POSITIVE] * steps if first_error < 0 else [POSITIVE] * first_error + [NEGATIVE]


def train_builtin(examples: Sequence[Example]) -> Predict:
    scorer = Model.from_files(builtin.train_builtin(examples, kind=ModelKind.PRM, seed=0, progress=silent).files)
    return lambda test: [score.steps for scores in scorer.score([one.attempts for one in test]) for score in scores]


def train_baseline(examples: Sequence[Example]) -> Predict:
    """Word pairs, length and position in one logistic regression."""

    def table(steps: list[tuple[int, str]]) -> sparse.csr_matrix:
        shape = np.log1p([(len(text), position) for position, text in steps])
        return sparse.hstack([words.transform([text for _, text in steps]), shape], format="csr")

    pairs = [(one.attempts.solutions[target.solution], target.ratings) for one in examples for target in one.targets]
    labelled = [step for steps, rated in pairs for step in enumerate(steps[: len(rated)])]
    words = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    words.fit(text for _, text in labelled)
    good = [rating != NEGATIVE for _, rated in pairs for rating in rated]
    regression = LogisticRegression(solver="newton-cg").fit(table(labelled), good)

    def predict(test: Sequence[Example]) -> list[Sequence[float]]:
        solutions = [steps for one in test for steps in one.attempts.solutions]
        scores = iter(regression.predict_proba(table([s for steps in solutions for s in enumerate(steps)]))[:, 1])
        return [[float(next(scores)) for _ in steps] for steps in solutions]

    return predict


def cases(predict: Predict, examples: Sequence[Example]) -> list[Case]:
    rated = [target.ratings for one in examples for target in one.targets]
    return [
        Case(scores[: len(own)], len(own) - 1 if own[-1] == NEGATIVE else None)
        for scores, own in zip(predict(examples), rated, strict=True)
    ]


def splits(examples: Sequence[Example], folds: int) -> list[tuple[list[Example], Sequence[Example]]]:
    return [([one for i, one in enumerate(examples) if i % folds != k], examples[k::folds]) for k in range(folds)]


def judge(train: Train, training: Sequence[Example], test: Sequence[Example]) -> list[Judged]:
    """The threshold comes from a cross-validation within the training problems."""
    threshold = best_threshold([case for rest, fold in splits(training, 3) for case in cases(train(rest), fold)])
    return [(case, threshold) for case in cases(train(training), test)]


def step_auc(scored: Sequence[Case]) -> float:
    good = [index != case.error for case in scored for index in range(len(case.steps))]
    return float(roc_auc_score(good, [score for case in scored for score in case.steps]))


def figures(judged: Sequence[Judged]) -> tuple[float, float]:
    f1 = accuracy((case.error, first_predicted_error(case.steps, threshold)) for case, threshold in judged).f1
    return step_auc([case for case, _ in judged]), f1 or 0.0


def shuffled(examples: Sequence[Example], seed: int) -> list[Example]:
    return random.Random(seed).sample(examples, len(examples))


def spread(values: Sequence[float]) -> str:
    return f"{statistics.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def report(train: Train, paths: Sequence[Path], repeats: int) -> None:
    examples = read(paths)
    orders = [shuffled(examples, seed) for seed in range(repeats)]
    runs = [figures([one for split in splits(order, FOLDS) for one in judge(train, *split)]) for order in orders]
    aucs, f1s = zip(*runs, strict=True)
    print(f"  cross-validated: step AUC {spread(aucs)}, F1 {spread(f1s)}")
    for path in paths if len(paths) > 1 else []:
        others = shuffled(read([other for other in paths if other != path]), 0)
        auc, f1 = figures(judge(train, others, read([path])))
        print(f"  on {path.name}, trained without it: step AUC {auc:.3f}, F1 {f1:.3f}")
    for size in (20, 100):
        draws = [shuffled(examples, seed) for seed in range(10)]
        aucs = [step_auc(cases(train(order[:size]), order[size:][:500])) for order in draws]
        print(f"  trained on {size} problems: step AUC {spread(aucs)}")

    predict = train(examples)
    started = time.process_time()
    solutions = len(predict(examples))
    print(f"  scores {solutions / (time.process_time() - started):,.0f} solutions a CPU second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="ProcessBench JSON files")
    parser.add_argument("--repeats", type=int, default=3, help="how many ways to deal the problems into folds")
    arguments = parser.parse_args()
    for name, train in (("baseline", train_baseline), ("builtin", train_builtin)):
        print(name)
        report(train, arguments.files, arguments.repeats)


if __name__ == "__main__":
    main()
