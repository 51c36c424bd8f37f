"""Runs the real `labelapp` command for tests."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LABELAPP = Path(sys.executable).with_name("labelapp")
_ONLY_FOR_TESTS = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "PYTEST_CURRENT_TEST")


def wait_for(condition, *, timeout=60, what="the condition"):
    """Polls until `condition()` gives something true, and returns that."""
    deadline, pause = time.monotonic() + timeout, 0.05
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s for {what}."
        time.sleep(pause)
        pause = min(pause * 1.2, 0.25)
    return result


def product_environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if name not in _ONLY_FOR_TESTS}
    return inherited | {name: str(value) for name, value in variables.items()}


class Cli:
    """`cli("import", path, "--project", "p")` returns the finished process, and fails the test if it failed."""

    def __init__(self, home, program=LABELAPP, **variables):
        self.home = Path(home)
        self.program = program
        self.env = product_environment(LABELAPP_HOME=home, **variables)

    def __call__(self, *arguments, check=True, env=None, timeout=120, **options):
        options = {"capture_output": True, "text": True, **options}
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env | (env or {}), timeout=timeout, check=False, **options)
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def popen(self, *arguments, env=None, **options):
        return subprocess.Popen([self.program, *map(str, arguments)], env=self.env | (env or {}), text=True, **options)
