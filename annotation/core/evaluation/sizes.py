"""The N of a best-of-N curve, and which of them a pool has enough samples for."""

from collections.abc import Sequence
from statistics import median_low

from annotation.core.nouns import counted


def doubling(most: int) -> list[int]:
    """The N when none are asked for."""
    return sorted({*(2**power for power in range(most.bit_length())), max(most, 1)})


def supported_sizes(asked: Sequence[int], counts: Sequence[int]) -> list[int]:
    """The N that people are shown, given each problem's samples: none above what most problems have."""
    limit = median_low(counts or [1])
    return sorted({min(size, limit) for size in asked})


def among(size: int, counts: Sequence[int]) -> str:
    return f"Among {'' if min(counts) >= size else 'up to '}{counted(size, 'solution')}"


def size_notes(asked: Sequence[int], shown: Sequence[int], counts: Sequence[int]) -> list[str]:
    notes = []
    if asked[-1] > shown[-1]:
        few = sum(count < asked[-1] for count in counts)
        notes.append(f"No N above {shown[-1]:,} is shown. Problems with fewer than {asked[-1]:,} solutions: {few:,}.")
    if few := sum(count < shown[-1] for count in counts):
        notes.append(
            f"Problems with fewer than {shown[-1]:,} solutions: {few:,}. Where N is more than a problem has, "
            "all of its solutions are used, so the curves flatten."
        )
    return notes
