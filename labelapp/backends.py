"""Public: all that a reward-model back end needs. See docs/python.md."""

from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress
from annotation.core.providers import Provider, ProviderKind
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind
from annotation.ml.interfaces import (
    Attempts,
    Backend,
    Example,
    Scorer,
    Setup,
    Target,
    TrainableBackend,
    Tuning,
    Unscored,
)

__all__ = [
    "Attempts",
    "Backend",
    "Example",
    "InvalidInput",
    "ModelKind",
    "Progress",
    "Provider",
    "ProviderKind",
    "Score",
    "Scorer",
    "Setup",
    "Target",
    "TrainableBackend",
    "Tuning",
    "Unscored",
]
