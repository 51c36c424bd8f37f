"""Parts a problem from its first step, in formats that join the two with a space."""

import re

from annotation.formats import fields as as_
from annotation.formats.fields import BadField, Fields
from annotation.formats.reader import Context

FIRST_STEP = re.compile(r"\s(?=Step 1:)")

_GUESSES = (
    re.compile(r"(?<=[?？])\s"),
    re.compile(r"(?:(?<=[.。])|(?<=\.\$))\s"),
    re.compile(r"\n"),
)


def part_problem(joined: str, fields: Fields, context: Context, *, field: str) -> tuple[str, str]:
    """Our own exports state the problem, which makes this exact."""
    stated = fields.get("problem", as_.text)
    if stated and joined.startswith(stated + " "):
        return stated, joined[len(stated) + 1 :]
    start, end = len(joined) - len(joined.lstrip()), len(joined.rstrip())
    gap = FIRST_STEP.search(joined, start)
    if not gap and (gap := next(filter(None, (guess.search(joined, start, end) for guess in _GUESSES)), None)):
        context.notes['Guessed where the problem ends in {records} with no "Step 1:". Check a few of them.'] += 1
    if not gap:
        raise BadField('does not show where the problem ends. Start the first step with "Step 1:".', field)
    return joined[: gap.start()], joined[gap.end() :]
