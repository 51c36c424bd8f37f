"""Progress lines. They go to stderr, so that stdout holds results only."""

import sys
from contextlib import suppress


def say(message: str) -> None:
    # A closed terminal must not keep a shutdown from finishing.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
