import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from annotation.core.vocabulary import GraderName, Outcome
from annotation.grading import Grader
from annotation.grading.process import SymbolicProcess

ENDLESS = "9^{9^{9^{9}}}"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def _reuse_symbolic_processes():
    """Not here."""


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_until_gone(pid):
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not is_running(pid)


def test_a_time_out_is_unknown_and_the_next_answer_is_graded():
    with Grader(GraderName.MATH, seconds=1.5) as grader:
        assert grader.grade(ENDLESS, "4") == Outcome.UNKNOWN
        assert grader.grade("2^2", "4") == Outcome.CORRECT


def test_threads_that_share_a_grader_each_get_their_own_verdict(math_grader):
    with ThreadPoolExecutor(4) as threads:
        verdicts = list(threads.map(lambda n: math_grader.equal(rf"\sqrt{{{n * n}}}", str(n + n % 2)), range(2, 22)))
    assert verdicts == [True, False] * 10


def grade_into(queue):
    with Grader(GraderName.MATH, seconds=60) as grader:
        queue.put(grader.grade(r"\sqrt{16}", "4"))


def test_a_daemon_process_such_as_a_celery_worker_can_grade():
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    worker = context.Process(target=grade_into, args=[queue], daemon=True)
    worker.start()
    assert queue.get(timeout=60) == Outcome.CORRECT
    worker.join()


def test_a_process_that_cannot_start_leaves_formulas_unknown_and_warns_once(monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", "false")
    with Grader(GraderName.MATH) as grader:
        assert grader.grade("5", "4") == Outcome.WRONG
        assert not caplog.records
        assert [grader.grade(answer, "4") for answer in ("2^2", "2^3")] == [Outcome.UNKNOWN] * 2
    assert caplog.text.count("could not start") == 1


@linux_only
def test_the_process_is_reused_capped_in_memory_replaced_after_a_crash_and_closed():
    process = SymbolicProcess()
    first = process.start()
    assert process.compare("2^2", "4", 60) is True
    assert process.start() is first
    limits = Path(f"/proc/{first.pid}/limits").read_text()
    assert next(line for line in limits.split("\n") if "address space" in line).split()[3] == str(1024**3)

    first.kill()
    first.wait()
    assert process.compare("2^3", "4", 60) is False
    second = process.start()
    process.close()
    assert not is_running(second.pid)


@linux_only
def test_a_busy_process_does_not_outlive_a_parent_that_is_killed():
    program = f"""
from annotation.grading.process import SymbolicProcess
child = SymbolicProcess().start()
child.stdin.write(b'["{ENDLESS}", "4", 1]\\n')
print(child.pid, flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    gone = wait_until_gone(child)
    if not gone:
        os.kill(child, signal.SIGKILL)
    assert gone
