"""Runs symbolic comparison in a process of its own, which can be killed.

Math-Verify's own time limit works only on the main thread and can't stop a long calculation in C. This uses
`subprocess` because Celery's workers are daemons, which `multiprocessing` allows no children.
"""

import json
import logging
import os
import selectors
import subprocess
import sys

logger = logging.getLogger(__name__)

_START_SECONDS = 60


class ComparisonFailed(Exception):
    """The process ran out of time, crashed or could not start."""


class SymbolicProcess:
    """Starts at the first question, and again after one that it did not survive. For one thread at a time."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._cannot_start = False

    def start(self) -> subprocess.Popen[bytes]:
        if self._child and self._child.poll() is None:
            return self._child
        self.close()
        if self._cannot_start:
            raise ComparisonFailed
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "annotation.grading.symbolic", str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
            self._reply(self._child, _START_SECONDS)
        except (OSError, ComparisonFailed) as error:
            self._cannot_start = True
            self.close()
            logger.warning(
                "Symbolic grading could not start, so formulas stay undecided. To see why, run: %s -c 'import %s'",
                sys.executable,
                "annotation.grading.symbolic",
            )
            raise ComparisonFailed from error
        return self._child

    def compare(self, answer: str, reference: str, seconds: float) -> bool | None:
        child = self.start()
        assert child.stdin
        try:
            child.stdin.write(json.dumps([answer, reference, seconds]).encode() + b"\n")
            return self._reply(child, seconds)
        except BaseException as error:
            # Also on an interrupt: a late reply would be taken for the next question's.
            self.close()
            if isinstance(error, OSError):
                raise ComparisonFailed from error
            raise

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with child:
                child.kill()

    @staticmethod
    def _reply(child: subprocess.Popen[bytes], seconds: float) -> bool | None:
        assert child.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(child.stdout, selectors.EVENT_READ)
            line = child.stdout.readline() if selector.select(seconds) else b""
        if not line:
            raise ComparisonFailed
        return {b"true": True, b"false": False}.get(line.strip())
