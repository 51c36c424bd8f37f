"""Replays the loop on ProcessBench files with the built-in PRM, to see what wrong-only picks cost and what mends it.

python bench/skew.py FILE...
"""

import json
import random
import statistics
import sys
from collections import Counter, defaultdict
from pathlib import Path

from annotation.core.orderings import Entry, ListPool
from annotation.core.progress import silent
from annotation.core.promotion import auc
from annotation.core.selection import Plan, pick
from annotation.core.words import ModelKind, Outcome
from annotation.ml.builtin.model import Model
from annotation.ml.builtin.training import train_builtin
from annotation.ml.interfaces import Attempts, Example, Target

SEEDS, SIZE, ROUNDS = 3, 100, 4
# Each arm's plan, and whether it trains with the pool's mix of outcomes.
ARMS = {
    "random": ({"strategy": "random"}, False),
    "wrong only": ({"right_share": 0, "control": 0}, False),
    "default shares": ({}, False),
    "default shares, reweighted": ({}, True),
}


def outcome(row):
    return Outcome.CORRECT if row["final_answer_correct"] else Outcome.WRONG


def by_problem(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["problem"]].append(row)
    return [(Attempts(problem, [row["steps"] for row in own]), own) for problem, own in groups.items()]


def train(pool, labelled, reweight, seed):
    wanted, got = Counter(map(outcome, pool)), Counter(outcome(row) for row in pool if row["n"] in labelled)

    def target(index, row):
        ratings = [1] * len(row["steps"]) if row["label"] < 0 else [1] * row["label"] + [-1]
        weight = wanted[outcome(row)] / len(pool) / (got[outcome(row)] / len(labelled))
        return Target(index, ratings, weight=weight if reweight else 1.0)

    examples = (
        Example(attempts, [target(index, row) for index, row in enumerate(own) if row["n"] in labelled])
        for attempts, own in by_problem(pool)
    )
    return Model.from_files(train_builtin(examples, kind=ModelKind.PRM, seed=seed, progress=silent).files)


def scored(model, rows):
    groups = by_problem(rows)
    results = model.score([attempts for attempts, _ in groups])
    return [pair for (_, own), scores in zip(groups, results, strict=True) for pair in zip(own, scores, strict=True)]


def replay(pool, test, plan, reweight, seed):
    labelled, model = set(), None
    for number in range(ROUNDS):
        blind = model is None or plan.get("strategy") == "random"
        pairs = [(row, None) for row in pool] if blind else scored(model, pool)
        left = [
            Entry(row["n"], row["problem"], outcome(row), score) for row, score in pairs if row["n"] not in labelled
        ]
        labelled |= {
            entry.solution for entry in pick(ListPool(left, seed + number), Plan(size=SIZE, seed=seed, **plan))
        }
        model = train(pool, labelled, reweight, seed)
    cases = [(None if row["label"] < 0 else row["label"], score.steps) for row, score in scored(model, test)]
    sound = [score for error, steps in cases for score in steps[:error]]
    return auc(sound, [steps[error] for error, steps in cases if error is not None])


def main():
    rows = [row for path in sys.argv[1:] for row in json.loads(Path(path).read_bytes())]
    rows = [row | {"n": n} for n, row in enumerate(rows)]
    problems = sorted({row["problem"] for row in rows})
    print(f"Step AUC on a quarter of the problems after {ROUNDS} rounds of {SIZE}: the mean, then each seed")
    for name, (plan, reweight) in ARMS.items():
        results = []
        for seed in range(SEEDS):
            held_out = set(random.Random(seed).sample(problems, len(problems) // 4))
            pool, test = ([row for row in rows if (row["problem"] in held_out) == side] for side in (False, True))
            results.append(replay(pool, test, plan, reweight, seed))
        print(f"{name:28}{statistics.mean(results):.3f}  {' '.join(f'{value:.3f}' for value in results)}", flush=True)


if __name__ == "__main__":
    main()
