"""Replays rounds of labelling: hides the ratings, then reveals those of the solutions that a setting picks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from annotation.core.evaluation import efficiency
from annotation.core.evaluation.best_of_n import Bools
from annotation.core.evaluation.bootstrap import Estimate, Floats
from annotation.core.evaluation.efficiency import Resampling, Standing
from annotation.core.orderings import Entry, ListPool
from annotation.core.progress import Progress, part, silent
from annotation.core.scores import Score
from annotation.core.selection import MAX_SEED, RANDOM, Pick, pick
from annotation.core.skew import BY_SCORE, GRADED, UNCORRECTED, Correction, Draw, Peer, correct_skew, mostly_sound
from annotation.core.vocabulary import NEGATIVE, ModelKind, Outcome
from annotation.ml.builtin.features import Rows, describe, error_hints
from annotation.ml.builtin.fitting import fit_calibrated, has_both
from annotation.ml.experiments.problems import KnownProblem, deal
from annotation.ml.experiments.settings import UNIFORM, Setting
from annotation.ml.figures import FOLDS

# About what the built-in model needs before its scores mean anything.
FIRST_ROUND = 20
MAX_ROUNDS = 6
# Each seed holds out one of this many parts of the problems, in turn.
PARTS = 3


class Corpus:
    """The rated solutions, whose features are computed once. Unrated ones count only as siblings."""

    def __init__(self, problems: Sequence[KnownProblem], progress: Progress = silent) -> None:
        self.problems = problems
        wanted = [(p.attempts, [index for index, known in enumerate(p.known) if known.ratings]) for p in problems]
        parts = []
        for start in range(0, len(wanted), 64):
            progress(start / len(wanted), "Reading the labelled solutions")
            parts.append(describe(ModelKind.PRM, wanted[start : start + 64]))
        rows = Rows.stack(parts)
        self.rows = Rows(rows.words[:, np.flatnonzero(rows.words.getnnz(axis=0))], rows.signals)

        # For each solution.
        self.known = [known for problem in problems for known in problem.known if known.ratings]
        self.problem = np.repeat(np.arange(len(problems)), [len(indexes) for _, indexes in wanted])
        self.labels = np.array([len(known.ratings) for known in self.known])
        self.flawed = np.array([known.ratings[-1] == NEGATIVE for known in self.known])
        lengths = [len(attempts.solutions[index]) for attempts, indexes in wanted for index in indexes]
        self.ends = np.cumsum(lengths)
        # For each step.
        self.solution = np.repeat(np.arange(len(lengths)), lengths)
        position = np.arange(len(self.solution)) - (self.ends - lengths)[self.solution]
        self.rated = position < self.labels[self.solution]
        self.negative = self.flawed[self.solution] & (position == self.labels[self.solution] - 1)

    def pool(self, seed: int, turn: int) -> Bools:
        """The solutions that may be picked. Those of the other problems are held out."""
        parts = np.array(deal(self.problems, PARTS, (seed, turn // PARTS)))
        inside: Bools = parts[self.problem] != turn % PARTS
        return inside


class Round(NamedTuple):
    # The solutions labelled so far.
    labelled: Bools
    correction: Correction
    # For every step, the retrained model's log-odds that it is negative. None while the labels cannot train one.
    log_odds: Floats | None


@dataclass(frozen=True, slots=True)
class Curve:
    # For each round: step AUC on the held-out problems, and the step labels spent so far.
    quality: list[Estimate]
    step_labels: list[float]
    # The share of the picked solutions that had an error.
    flawed: float
    # Against the first setting: the lead in step AUC, and the efficiency factor in solutions and in step labels.
    gain: Estimate
    factor: Estimate
    step_factor: Estimate

    @property
    def standing(self) -> Standing:
        return efficiency.standing(self.gain)


@dataclass(frozen=True, slots=True)
class Replay:
    # The solutions labelled by the end of each round.
    budgets: list[int]
    curves: dict[str, Curve]
    # How much the first setting gains from its first round to its last.
    learnt: Estimate


def budgets_for(pool: int) -> list[int]:
    """Growing by a constant ratio, up to half of the pool. Beyond that, strategies are left with the same picks."""
    return sorted({round(budget) for budget in np.geomspace(FIRST_ROUND, pool // 2, MAX_ROUNDS).tolist()})


def smallest_pool(corpus: Corpus, seeds: int, seed: int) -> int:
    return min(int(corpus.pool(seed, turn).sum()) for turn in range(seeds))


def replay(corpus: Corpus, settings: Mapping[str, Setting], seeds: int, seed: int, progress: Progress) -> Replay:
    """The first setting is the one that all are compared with."""
    budgets = budgets_for(smallest_pool(corpus, seeds, seed))
    resampling = Resampling(len(corpus.problems), seeds, seed)
    solutions = resampling.over_seeds(np.tile(np.array(budgets, float)[:, None], (seeds, 1, 1)))
    curves = {}
    baseline = None
    for index, (name, setting) in enumerate(settings.items()):
        own = part(progress, index / len(settings), (index + 1) / len(settings))
        aucs, spent, flawed = (np.zeros((seeds, len(budgets), width)) for width in (len(solutions), 1, 1))
        for turn in range(seeds):
            pool = corpus.pool(seed, turn)
            held_out = corpus.rated & ~pool[corpus.solution]
            good, problems = ~corpus.negative[held_out], corpus.problem[corpus.solution[held_out]]
            for number, (labelled, _, log_odds) in enumerate(rounds(corpus, pool, setting, budgets, (seed, turn))):
                own((turn + number / len(budgets)) / seeds, "Replaying rounds")
                scores = np.zeros(len(good)) if log_odds is None else -log_odds[held_out]
                aucs[turn, number] = resampling.auc(scores, good, problems)
                spent[turn, number] = corpus.labels[labelled].sum()
                flawed[turn, number] = corpus.flawed[labelled].mean()
        quality, steps = resampling.over_seeds(aucs), resampling.over_seeds(spent)
        uniform, uniform_steps = baseline = baseline or (quality, steps)
        curves[name] = Curve(
            quality=[efficiency.summarise(column) for column in quality.T],
            step_labels=steps[0].tolist(),
            flawed=float(flawed[:, -1].mean()),
            gain=efficiency.summarise(efficiency.gain(quality, uniform)),
            factor=efficiency.summarise(efficiency.factor(quality, solutions, uniform, solutions)),
            step_factor=efficiency.summarise(efficiency.factor(quality, steps, uniform, uniform_steps)),
        )
    return Replay(budgets, curves, efficiency.summarise(uniform[:, -1] - uniform[:, 0]))


def rounds(
    corpus: Corpus, pool: Bools, setting: Setting, budgets: Sequence[int], seed: Sequence[int]
) -> Iterator[Round]:
    """With one seed, every setting has the same first round, picked at random."""
    labelled = np.zeros(len(pool), dtype=bool)
    log_odds = None
    draws: list[Draw] = []
    seeds = np.random.default_rng(seed)
    for budget in budgets:
        plan = replace(UNIFORM.plan if log_odds is None else setting.plan, seed=int(seeds.integers(MAX_SEED)))
        labelled = labelled.copy()
        entries = _entries(corpus, pool, log_odds)
        # Where the cap on solutions a problem cuts a round short, further ones make up the budget.
        while (size := budget - int(labelled.sum())) > 0 and (left := [e for e in entries if not labelled[e.solution]]):
            picks = pick(ListPool(left, plan.seed or 0), replace(plan, size=size))
            labelled[[each.solution for each in picks]] = True
            draws += draws_of(entries, picks)
        # Calibration takes most of the time and leaves the AUC as it is, so it is done only where scores will pick.
        picks_next = setting.plan.strategy != RANDOM and budget != budgets[-1]
        correction = _correction(corpus, labelled, draws) if setting.reweight else UNCORRECTED
        log_odds = _train(corpus, labelled, correction, calibrate=picks_next)
        yield Round(labelled, correction, log_odds)


def _entries(corpus: Corpus, pool: Bools, log_odds: Floats | None) -> list[Entry]:
    steps = None if log_odds is None else np.split(expit(-log_odds), corpus.ends[:-1])
    return [
        Entry(
            index,
            corpus.problems[corpus.problem[index]].key,
            corpus.known[index].outcome,
            Score.from_steps(steps[index].tolist()) if steps else None,
        )
        for index in np.flatnonzero(pool).tolist()
    ]


def draws_of(entries: Sequence[Entry], picks: Sequence[Pick]) -> list[Draw]:
    """What `train` reads of this round from Postgres: nothing, unless a score led to a wrong answer."""
    taken = {each.solution for each in picks if each.reason in BY_SCORE}
    keyed = [(entry, entry.score.sort_key) for entry in entries if entry.score and entry.outcome in GRADED]
    if not (wrong := [key for entry, key in keyed if entry.solution in taken and entry.outcome == Outcome.WRONG]):
        return []
    lowest = min(wrong)
    # The problems are in a seeded order.
    return [Draw(taken, [Peer(entry.solution, entry.outcome, spare=True) for entry, key in keyed if key >= lowest])]


def _correction(corpus: Corpus, labelled: Bools, draws: Sequence[Draw]) -> Correction:
    ids = np.flatnonzero(labelled).tolist()
    flawed = [bool(corpus.flawed[index]) for index in ids if corpus.known[index].outcome == Outcome.CORRECT]
    return correct_skew(set(ids), draws, presume=mostly_sound(flawed))


def _train(corpus: Corpus, labelled: Bools, correction: Correction, *, calibrate: bool) -> Floats | None:
    weights, presumed = labelled * 1.0, np.zeros(len(labelled))
    weights[list(correction.weights)] = list(correction.weights.values())
    presumed[list(correction.stand_ins)] = 1
    negative = corpus.negative & labelled[corpus.solution]
    if not has_both(negative[corpus.rated & labelled[corpus.solution]]):
        return None
    by_step = (weights[corpus.solution] * corpus.rated + presumed[corpus.solution]).astype(np.float32)
    used = by_step > 0
    folds = corpus.problem[corpus.solution[used]] % (FOLDS if calibrate else 1)
    hints = error_hints(ModelKind.PRM)
    classifier, _ = fit_calibrated(corpus.rows.take(used), negative[used], by_step[used], folds, silent, hints)
    return classifier.log_odds(corpus.rows)
