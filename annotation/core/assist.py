"""Assisted labelling: what an admin asks for, and how far it is."""

from dataclasses import dataclass
from enum import StrEnum

from annotation.core.options import Options, option, same_as
from annotation.core.selection import MAX_SEED, Plan

# The reason of a campaign's round items.
ASSIST = "assist"
# In the meta of the reviews that a campaign's panel made: the campaign's number.
CAMPAIGN = "campaign"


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
