"""How the panel and each of its members agree with people."""

import numpy as np

from annotation.core.assist import Agreement, Calibration, PanelFigures
from annotation.core.vocabulary import NEGATIVE
from annotation.ml.assist.pool import Answers, Array, Pool

_BANDS = (0, 0.05, 0.2, 0.5, 0.8, 0.95, 1)


def panel_figures(pool: Pool, held_out: Array, answers: Answers) -> PanelFigures:
    """On the steps that people rated. `held_out` are the panel's chances from fits without those labels."""
    rated = answers.by_person
    negative, chances = answers.ratings[rated] == NEGATIVE, held_out[rated]
    members = [_agreement(name, votes, negative) for name, votes in zip(pool.members, pool.votes[rated].T, strict=True)]
    band = np.digitize(chances, _BANDS[1:-1])
    return PanelFigures(
        solutions=int(np.count_nonzero(pool.total(rated))),
        panel=_agreement("The panel", chances, negative),
        members=sorted(members, key=lambda member: -member.agreed / max(member.steps, 1)),
        calibration=[
            Calibration(_BANDS[index], _BANDS[index + 1], int(inside.sum()), int(negative[inside].sum()))
            for index in range(len(_BANDS) - 1)
            if (inside := band == index).any()
        ],
    )


def _agreement(name: str, chances: Array, negative: Array) -> Agreement:
    voted = ~np.isnan(chances)
    flagged, negative = chances[voted] > 0.5, negative[voted]
    counts = (voted, flagged == negative, negative, flagged & negative, flagged & ~negative)
    return Agreement(name, *(int(each.sum()) for each in counts))
