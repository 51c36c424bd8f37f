"""What changed between two versions of a text, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

# Comparing takes quadratic time, so a longer passage is shown as replaced whole.
_MOST_PIECES = 2000


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def changes(before: str, after: str) -> list[Change]:
    """The pieces that are not `added` spell `before`, and those that are not `removed` spell `after`."""
    found = []
    for old_lines, new_lines in _runs(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        for old, new in _runs(_words(old_lines), _words(new_lines)):
            found += [Change("same", old)] if old == new else [Change("removed", old), Change("added", new)]
    return [change for change in found if change.text]


def _words(text: str) -> list[str]:
    return re.findall(r"\S+ ?|\s", text)


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    if old == new or len(old) + len(new) > _MOST_PIECES:
        yield "".join(old), "".join(new)
        return
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
