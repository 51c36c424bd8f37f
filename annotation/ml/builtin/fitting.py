"""Fits one calibrated classifier."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from annotation.core.progress import Progress
from annotation.ml.builtin.features import Array, Rows
from annotation.ml.builtin.model import MAX_DEVIATIONS, Classifier, standardise

# The inverse of the penalty on weights, and the size of a signal's deviation beside a row of words.
_C = 0.7
_SIGNAL_SCALE = 0.2
# A hint counts as this many labels at either extreme of its signal: it steers a small project and fades in a large one.
_HINT_WEIGHT = 2.0
# Keeps a signal that hardly varied in training from being blown up.
_MIN_SPREAD = 0.1
# How firmly calibration stays at "no change" while there are few held-out labels.
_CALIBRATION_PRIOR = 4.0


def fit_calibrated(
    rows: Rows, truth: Array, weights: Array, folds: Array, progress: Progress, hints: Array | None = None
) -> tuple[Classifier, Array]:
    """Also gives each row's probability from a model that never saw its problem, or NaN where there is none."""
    held_out = np.full(len(rows), np.nan)
    numbers = np.unique(folds)
    counted = weights > 0
    for done, number in enumerate(numbers):
        progress(done / (len(numbers) + 1), "Checking on held-out problems")
        inside, outside = (folds != number) & counted, folds == number
        if has_both(truth[inside]):
            fitted = _fit(rows.take(inside), truth[inside], weights[inside], hints)
            held_out[outside] = fitted.log_odds(rows.take(outside))
    progress(len(numbers) / (len(numbers) + 1), "Fitting the model")
    fitted = _fit(rows.take(counted), truth[counted], weights[counted], hints)
    known = ~np.isnan(held_out) & counted
    slope, shift = _calibration(held_out[known], truth[known], weights[known])
    calibrated = replace(
        fitted,
        word_weights=fitted.word_weights * slope,
        signal_weights=fitted.signal_weights * slope,
        bias=fitted.bias * slope + shift,
    )
    return calibrated, expit(held_out * slope + shift)


def has_both(truth: Array) -> bool:
    return bool(truth.any() and not truth.all())


def _fit(rows: Rows, truth: Array, importance: Array, hints: Array | None) -> Classifier:
    measured = np.ma.masked_invalid(rows.signals)
    centre = measured.mean(axis=0).filled(0).astype(np.float32)
    spread = np.maximum(measured.std(axis=0).filled(1), _MIN_SPREAD).astype(np.float32)
    # The solver's time goes with the number of columns, and a small project uses few of them.
    used = np.flatnonzero(rows.words.getnnz(axis=0))
    signals = sparse.csr_matrix(standardise(rows.signals, centre, spread) * _SIGNAL_SCALE)
    table = sparse.hstack([rows.words[:, used], signals], format="csr")
    if hints is not None:
        extremes = np.diag(hints)[hints != 0] * np.float32(MAX_DEVIATIONS * _SIGNAL_SCALE)
        no_words = sparse.csr_matrix((2 * len(extremes), len(used)))
        imagined = sparse.hstack([no_words, np.vstack([extremes, -extremes])], format="csr", dtype=np.float32)
        table = sparse.vstack([table, imagined], format="csr")
        truth = np.append(truth, np.repeat([True, False], len(extremes)))
        importance = np.append(importance, np.full(2 * len(extremes), _HINT_WEIGHT, dtype=np.float32))
    # Scaling the weights sets the penalty in every scikit-learn, whereas its own argument changes name in 1.10.
    regression = LogisticRegression(solver="newton-cg").fit(table, truth, importance * _C)
    weights = regression.coef_[0]
    word_weights = np.zeros(rows.words.shape[1], dtype=np.float32)
    word_weights[used] = weights[: len(used)]
    return Classifier(word_weights, weights[len(used) :] * _SIGNAL_SCALE, regression.intercept_, centre, spread)


def _calibration(log_odds: Array, truth: Array, weights: Array) -> tuple[float, float]:
    """Platt's slope and shift. The slope stays positive, so that a few unlucky labels cannot reverse the ranking."""
    if not has_both(truth):
        return 1.0, 0.0
    middle = log_odds.mean()

    def loss(point: Array) -> float:
        adjusted = (log_odds - middle) * np.exp(point[0]) + middle + point[1]
        return float((np.logaddexp(0, adjusted) - truth * adjusted) @ weights + _CALIBRATION_PRIOR / 2 * point @ point)

    log_slope, offset = minimize(loss, np.zeros(2), bounds=[(-3, 3), (None, None)]).x
    slope = float(np.exp(log_slope))
    return slope, float(middle * (1 - slope) + offset)
