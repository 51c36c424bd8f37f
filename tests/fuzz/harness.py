"""What the fuzz tests share. The test run takes their short form, and scripts/fuzz the long one."""

import os
import re
import signal
import traceback
from contextlib import contextmanager

EFFORT = int(os.environ.get("FUZZ_EFFORT", "1"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))

NUMBERS = [0, -1, 1, 2, 2**15, 2**31, -(2**31) - 1, 2**63, 10**30, 10**400, 0.5, 1e-320, 1e308, -1e308]
TEXTS = [
    *("", " ", "\0", "a\0b", "\ud800", "\n", "a\r\nb", "%", "_", "\\", "'", '"', "{", "{0}", "%s", "=", "..", "a/b"),
    *("nan", "inf", "-inf", "1e999", "9" * 30, "9" * 5000, "²", "٣", "İ", "ß" * 100, "😀" * 150, "x" * 300),
    *("0001-01-01", "9999-12-31", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(4000)),  # too large for an index, even when compressed
]
SHAPES = [None, True, [], {}, [None], [[]], [{}], {"a": None}, {"\0": 1}, {"a": "\ud800"}, float("nan"), float("inf")]
AWKWARD = [*NUMBERS, *TEXTS, *SHAPES]


def awkward_for(good):
    """Mostly values of the same type, which get past the first check."""
    if isinstance(good, str):
        return [*TEXTS, None, {}]
    if isinstance(good, int | float) and not isinstance(good, bool):
        return [*NUMBERS, "nan", "inf", None, []]
    return [None, "a", [], {}, not good] if isinstance(good, bool) else SHAPES


def shortened(example):
    return re.sub(r"(.{1,12}?)\1{9,}", r"\1...", ascii(example)[:8000])[:400]


class Hang(BaseException):
    pass


@contextmanager
def cpu_at_most(seconds):
    """Ends what would never end. It counts processor time, so a busy machine does not set it off."""

    def stop(*_):
        raise Hang(f"still at work after {seconds} seconds")

    earlier = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier)


class Faults:
    """Keeps the shortest example of each kind of fault, so that one run shows them all."""

    def __init__(self):
        self._found = {}

    def add(self, kind, example):
        self._found[kind] = min(example, self._found.get(kind, example), key=len)

    def add_error(self, error, example):
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "site-packages" not in frame.filename and "/tests/" not in frame.filename]
        frame = ([frame for frame in ours if "/annotation/" in frame.filename] or frames)[-1]
        place = f"{'/'.join(frame.filename.split('/')[-2:])}:{frame.lineno}"
        self.add(f"{type(error).__name__} at {place}", f"{ascii(str(error))[:160]} from {example}")

    def check(self):
        assert not self._found, "\n" + "\n".join(f"{kind}: {example}" for kind, example in sorted(self._found.items()))


def places(value, path=()):
    """The path to every value inside a JSON value."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def value_at(value, path):
    return value_at(value[path[0]], path[1:]) if path else value


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy
