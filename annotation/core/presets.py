"""Work in which a person rates only some steps, and the panel's preset ratings stand for the others."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter
from random import Random

from annotation.core.gold import NO_ERROR
from annotation.core.labels import Label, first_error
from annotation.core.protocol import Mode, Protocol
from annotation.core.vocabulary import NEGATIVE, POSITIVE, Source

# The panel's rating of each step, and None where the person is asked.
Preset = Sequence[int | None]


def asking(protocol: Protocol, preset: Preset | None) -> Protocol:
    """The protocol for one assignment. Where a review ends at the first error, only a person names it."""
    if preset is None or protocol.mode is Mode.CANDIDATES:
        return protocol
    open_ = (None, NEGATIVE) if protocol.mode is Mode.FIRST_ERROR else (None,)
    return replace(protocol, ask=tuple(position for position, rating in enumerate(preset) if rating in open_))


def with_presets(labels: Sequence[Label], preset: Preset, protocol: Protocol, *, complete: bool) -> list[Label]:
    """A person's labels as they are stored: with the gaps filled, as far as the person has come."""
    stopped = not complete or (protocol.mode is Mode.FIRST_ERROR and first_error(labels) is not None)
    rated = {label.position for label in labels}
    reached = preset[: max(rated, default=0)] if stopped else preset
    filled = (Label(position, rating, source=Source.MODEL) for position, rating in enumerate(reached))
    gaps = [label for label in filled if label.position not in rated]
    return sorted([*labels, *gaps], key=attrgetter("position", "candidate"))


def preset_for_gold(like: Preset, step_count: int, accepted: Collection[int], draw: Random) -> list[int | None]:
    """Asks as large a share of the steps as `like` does, and among them those by which the answer is judged.

    The others stand as positive. An answer to gold is no part of the dataset, and is judged by its author's labels.
    """
    asked = {position for position in accepted if position != NO_ERROR}
    wanted = max(round(step_count * list(like).count(None) / len(like)), 1)
    others = [position for position in range(step_count) if position not in asked]
    asked.update(draw.sample(others, max(wanted - len(asked), 0)))
    return [None if position in asked else POSITIVE for position in range(step_count)]
