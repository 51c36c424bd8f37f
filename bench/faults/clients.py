"""REST clients that send again after an error, and the record of what the site told them."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from typing import Any

import httpx

PATIENCE_SECONDS = 120
_PAUSE_SECONDS = 0.1
# A labeller's mean pause before a call, and the share of solutions whose steps it saves one by one.
HURRIED, STEADY, RELAXED = (0.02, 0.2), (_PAUSE_SECONDS, 0.7), (0.3, 0.5)


@dataclass
class Ledger:
    # By assignment: the ratings that the site has acknowledged, and those whose submit it has.
    ratings: dict[int, list[int]] = field(default_factory=dict)
    submitted: set[int] = field(default_factory=set)
    # Who was served each solution.
    served: dict[str, set[str]] = field(default_factory=dict)
    bad_replies: list[str] = field(default_factory=list)
    replies: int = 0
    # Since the present fault began.
    refusals: Counter[str] = field(default_factory=Counter)
    longest_wait: float = 0
    lock: Lock = field(default_factory=Lock)


def flaw_of(reply: httpx.Response) -> str | None:
    """What is wrong with this reply to a sound request."""
    if reply.is_success:
        return None
    explained = reply.headers.get("Content-Type") == "application/problem+json" and reply.json()["detail"]
    if reply.status_code in (503, 507) and explained and "Retry-After" in reply.headers:
        return None
    return f"{reply.request.method} {reply.request.url.path} got {reply.status_code}: {reply.text[:200]!r}"


class Caller:
    def __init__(self, client: httpx.Client, ledger: Ledger) -> None:
        self.client = client
        self.ledger = ledger

    def attempt(self, method: str, path: str, **options: Any) -> httpx.Response | None:
        """None if there was no reply."""
        try:
            reply = self.client.request(method, f"/api/v1/{path}", **options)
        except httpx.TransportError:
            reply = None
        with self.ledger.lock:
            if reply is None or not reply.is_success:
                self.ledger.refusals[str(reply.status_code) if reply else "no reply"] += 1
            if reply is not None:
                self.ledger.replies += 1
                self.ledger.bad_replies += filter(None, [flaw_of(reply)])
        return reply

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Sends until it succeeds, sooner than Retry-After asks, so that more requests meet each fault."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (reply := self.attempt(method, path, **options)) is None or reply.is_server_error:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{method} {path} did not succeed within {PATIENCE_SECONDS} s.")
            time.sleep(_PAUSE_SECONDS)
        return reply.raise_for_status()


class Labeller(Thread):
    """Saves most steps one by one. It never sends an acknowledged rating again, which would hide its loss."""

    def __init__(self, name: str, caller: Caller, project: str, seed: int, pace: tuple[float, float]) -> None:
        super().__init__(name=name, daemon=True)
        self.caller = caller
        self.ledger = caller.ledger
        self.project = project
        self.pause, self.share_one_by_one = pace
        self.dice = random.Random(f"{seed} {name}")
        self.finished = 0
        self.stopping = Event()

    def run(self) -> None:
        try:
            while not self.stopping.is_set():
                reply = self._call("POST", f"projects/{self.project}/next/")
                if reply.status_code == 200:
                    self._label(reply.json())
        except Exception as error:
            self.ledger.bad_replies.append(f"{self.name} gave up: {error!r}")

    def _label(self, work: dict[str, Any]) -> None:
        number, steps = work["id"], len(work["steps"])
        if number in self.ledger.ratings:
            self.ledger.bad_replies.append(f"Assignment {number} was served again after its submit was acknowledged.")
        self.ledger.served.setdefault(work["solution"], set()).add(self.name)
        # It begins with any ratings that were carried over from a sibling.
        ratings = list(work["ratings"])
        wrong_at = self.dice.randrange(10)
        while len(ratings) < steps and -1 not in ratings:
            ratings.append(-1 if len(ratings) >= wrong_at else self.dice.choice((1, 1, 1, 0)))
        one_by_one = not work["ratings"] and self.dice.random() < self.share_one_by_one
        for index, rating in enumerate(ratings if one_by_one else ()):
            self._call("PUT", f"assignments/{number}/steps/{index}/", json={"rating": rating})
            self.ledger.ratings[number] = ratings[: index + 1]
            if self.stopping.is_set():
                return
        self._call("POST", f"assignments/{number}/submit/", json={} if one_by_one else {"ratings": ratings})
        self.ledger.ratings[number] = ratings
        self.ledger.submitted.add(number)
        self.finished += 1

    def _call(self, method: str, path: str, **options: Any) -> httpx.Response:
        time.sleep(self.dice.uniform(0, 2 * self.pause))
        began = time.monotonic()
        reply = self.caller.call(method, path, **options)
        with self.ledger.lock:
            self.ledger.longest_wait = max(self.ledger.longest_wait, time.monotonic() - began)
        # As when the reply was lost on its way, which a kill seldom brings about.
        return self.caller.call(method, path, **options) if self.dice.random() < 0.05 else reply
