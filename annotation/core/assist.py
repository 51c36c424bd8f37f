"""Assisted labelling: what an admin asks for, and how far it is."""

import math
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from annotation.core.nouns import counted
from annotation.core.options import Options, option, same_as
from annotation.core.selection import MAX_SEED, Plan

# The reason of a campaign's round items.
ASSIST = "assist"
# The reviews that a campaign's panel made have this name, and the campaign's number under this key of their meta.
PANEL = "panel"
CAMPAIGN = "campaign"
# With fewer labelled solutions, or fewer steps that are negative or that are not, the panel cannot be fitted.
MIN_SOLUTIONS = 10
MIN_OF_EACH = 3
TOO_FEW_LABELS = (
    f"There are too few labels to fit the panel: it takes {MIN_SOLUTIONS} train solutions that people have labelled, "
    f"with {MIN_OF_EACH} steps that are negative and {MIN_OF_EACH} that are not."
)


class CampaignState(StrEnum):
    LABELLING = "labelling"
    AUDITING = "auditing"
    CERTIFIED = "certified"
    STOPPED = "stopped"


RUNNING = (CampaignState.LABELLING.value, CampaignState.AUDITING.value)


class Ask(StrEnum):
    SOLUTIONS = "solutions"
    STEPS = "steps"


@dataclass(frozen=True, slots=True, kw_only=True)
class Goal(Options):
    max_error: float = option(
        "Maximum error", "The share of steps that may be mislabelled.", 0.05, within=(0.001, 0.5), main=True
    )
    confidence: float = option("Confidence", "How sure the certificate is.", 0.95, within=(0.5, 0.9999))
    ask: Ask = option(
        "People rate", "Whole solutions, or only the doubtful steps of those that they read.", Ask.SOLUTIONS, main=True
    )
    models: tuple[str, ...] = option(
        "Panel members", "By default, every model with step scores or reviews in the project.", (), metavar="A,B"
    )
    overlap: int = same_as(Plan, "overlap", main=False)
    seed: int | None = option("Random seed", "Repeats the draws. By default, a new one.", None, within=(0, MAX_SEED))


@dataclass(frozen=True, slots=True)
class Agreement:
    """With people, on whether a step is negative. Each count is of steps that both have rated."""

    name: str
    steps: int
    agreed: int
    # Those that people call negative, those among them that it does too, and others that it calls negative.
    errors: int
    found: int
    false_alarms: int


@dataclass(frozen=True, slots=True)
class Calibration:
    """The steps to which the panel gives a chance in this range, and how many of them people call negative."""

    low: float
    high: float
    steps: int
    errors: int


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelFigures:
    solutions: int
    panel: Agreement
    members: list[Agreement]
    calibration: list[Calibration]


@dataclass(frozen=True, slots=True)
class Work:
    solutions: int = 0
    steps: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    """What an advance found."""

    # If the dataset were finished now.
    error_bound: float = 1.0
    # The panel's own estimate, which nothing certifies. None while it has no fit.
    expected_error: float | None = None
    # The solutions with a person's label and the steps that people rated, and the rest.
    people: Work = Work()
    panel: Work = Work()
    # What the audit drew by chance. People's counts include it, once it is answered.
    audit: Work = Work()
    # The ratings that people are expected to make beyond the work in the queue. None while the panel has no fit.
    steps_to_come: int | None = None
    # Solutions in the queue, and solutions that were skipped, given up, reported or disputed.
    pending: int = 0
    stalled: int = 0
    disputed: int = 0
    # The native ids of the first few stalled ones.
    stalled_ids: tuple[str, ...] = ()
    # Solutions of the pool that have since been held out, or left without whole labels by a ruling.
    dropped: int = 0
    # Where every step is rated: the steps after the end of people's own labels.
    unlabelled: int = 0
    members: tuple[str, ...] = ()
    # The solutions that people had labelled when the panel was last stored as a model.
    stored_at: int = 0
    # The steps rated by people, the bound and the estimate, at some of the advances so far.
    history: tuple[tuple[int, float, float | None], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Certificate:
    campaign: int
    max_error: float
    confidence: float
    error_bound: float
    people: Work
    panel: Work
    audit: Work
    members: tuple[str, ...]
    stops_at_error: bool
    seed: int
    certified_on: date
    # Train solutions that were imported after the campaign began.
    not_covered: int
    # As in `Figures`.
    dropped: int
    unlabelled: int
    # People's reviews that were made with suggestions in view.
    assisted: int

    @property
    def claim(self) -> str:
        pool = counted(self.people.solutions + self.panel.solutions, "train solution")
        return (
            f"With {self.confidence * 100:g}% confidence, at most {rounded_up(self.error_bound)} of the steps of "
            f"{pool} are mislabelled. People rated {counted(self.people.steps, 'step')}, and a panel of "
            f"{counted(len(self.members), 'model')} labelled {self.panel.steps:,}. "
            f"Certified on {self.certified_on} by campaign {self.campaign}."
        )

    @property
    def assumptions(self) -> list[str]:
        reach = "Every step counts."
        if self.stops_at_error:
            reach = "Steps count up to a person's first negative, and one that the labels do not reach is mislabelled."
        elif self.unlabelled:
            reach = f"It leaves out {counted(self.unlabelled, 'step')} with no label, where people's own end early."
        assumed = [
            "A step is mislabelled when the dataset and a person would disagree on whether it is negative. "
            f"Positive against neutral is not certified. {reach}",
            "People's own final labels count as right, and they are taken to rate a step alike whenever it is asked.",
            f"The bound rests on a random audit of {counted(self.audit.steps, 'step')} with the seed {self.seed}, "
            "and assumes nothing about the models. Work that was skipped or given up counts as mislabelled.",
            "It holds for these solutions together. The errors of a part, such as the panel's labels alone, "
            "may be denser.",
        ]
        if self.assisted:
            assumed.append(f"People saw suggestions in {counted(self.assisted, 'review')}, none of them for the audit.")
        if self.dropped:
            assumed.append(f"It leaves out {counted(self.dropped, 'solution')} held out or ruled out since it began.")
        if self.not_covered:
            assumed.append(f"It does not cover {counted(self.not_covered, 'train solution')} imported since it began.")
        return assumed


def rounded_up(bound: float) -> str:
    return f"{math.ceil(round(bound * 10_000, 6)) / 10_000:.2%}"
