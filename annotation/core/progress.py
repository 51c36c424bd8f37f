"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# Takes the share done, from 0 to 1, and a few words on the current stage. It may raise to stop the work.
Progress = Callable[[float, str], None]


def silent(share: float, stage: str) -> None:
    """For callers that do not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Lets one stage report from 0 to 1 within its stretch of the whole."""
    return lambda share, stage: progress(start + (end - start) * share, stage)
