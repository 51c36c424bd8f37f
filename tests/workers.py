"""Real Celery workers. Each is a new process, forked from one that has already spent the seconds on imports."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NamedTuple

from tests.processes import ROOT, product_environment, wait_for

_ARGUMENTS = ["worker", "--concurrency=2", "--without-mingle", "--loglevel=info"]
_SLOW_IMPORTS = ("annotation.tasks", "annotation.ml.builtin.fitting", "celery.apps.worker", "kombu.transport.redis")


class Worker(NamedTuple):
    pid: int


class WorkerStarter:
    def __init__(self):
        self._process, self._environment = None, None

    def close(self):
        if self._process:
            self._process.communicate()

    @contextmanager
    def worker(self, log):
        """The log is shown when the test fails."""
        environment = product_environment(LABELAPP_LOG_LEVEL="info", CELERY_SKIP_CHECKS=1)
        # The settings are read once, so other variables need another parent.
        if environment != self._environment:
            self.close()
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            self._process = subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, env=environment, **pipes)
            self._environment = environment
        log.touch()
        pid = int(self._ask(log))
        try:
            wait_for(lambda: " ready." in log.read_text(), what="the worker")
            yield Worker(pid)
        finally:
            self._ask("stop")
            print(log.read_text())

    def _ask(self, request):
        print(request, file=self._process.stdin, flush=True)
        return self._process.stdout.readline()


def _serve():
    """Reads the path of a log and starts a worker, then kills it at the next line or at the end of the input."""
    import django

    from labelapp.celery import app

    django.setup()
    for name in _SLOW_IMPORTS:
        import_module(name)
    gc.freeze()
    while log := sys.stdin.readline().rstrip("\n"):
        if not (pid := os.fork()):
            os.setpgid(0, 0)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), 1)
            os.dup2(1, 2)
            sys.exit(app.worker_main(_ARGUMENTS))
        print(pid, flush=True)
        sys.stdin.readline()
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        print(flush=True)


if __name__ == "__main__":
    _serve()
