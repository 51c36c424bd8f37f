"""Clients that label through a product's HTTP API, on loopback, and what they measure."""

import random
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple, Protocol

import msgspec

from bench.scale.pool import RIGHT_SHARE


class Refused(Exception):
    pass


class Caller:
    """One kept-alive connection. It shares the cores with the server, so it is as light as a client can be."""

    def __init__(self, port: int, authorization: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=300)
        self._headers = {"Authorization": authorization, "Content-Type": "application/json"}

    def __call__(self, method: str, path: str, body: Any = None) -> Any:
        self._connection.request(method, path, b"" if body is None else msgspec.json.encode(body), self._headers)
        reply = self._connection.getresponse()
        content = reply.read()
        if reply.status not in (200, 201):
            raise Refused(f"{method} {path} answered {reply.status}: {content[:200]!r}")
        return msgspec.json.decode(content)

    def close(self) -> None:
        self._connection.close()


class Served(NamedTuple):
    # What a submit names, and what tells one solution from another.
    handle: int
    solution: object
    steps: int


class Product(Protocol):
    port: int
    # The Authorization header of each annotator.
    annotators: Sequence[str]

    def next(self, call: Caller) -> Served: ...

    def submit(self, call: Caller, served: Served, ratings: list[int]) -> None: ...


@dataclass
class Labelling:
    seconds: float = 0
    next_ms: list[float] = field(default_factory=list)
    submit_ms: list[float] = field(default_factory=list)
    submitted: list[object] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.submitted) / self.seconds

    @property
    def twice(self) -> int:
        return sum(count > 1 for count in Counter(self.submitted).values())


def percentile(values: Sequence[float], rank: int = 50) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def label(
    product: Product,
    *,
    clients: int,
    seconds: float,
    most: int,
    pause: float = 0,
    until: Callable[[], bool] = lambda: False,
) -> Labelling:
    """Each client takes a solution and submits it, over and over, until one of the three bounds is met."""
    run, places = Labelling(), threading.Semaphore(most)

    def work(index: int) -> None:
        draw = random.Random(index)
        with closing(Caller(product.port, product.annotators[index])) as call:
            while time.perf_counter() < began + seconds and not until() and places.acquire(blocking=False):
                try:
                    asked = time.perf_counter()
                    served = product.next(call)
                    got = time.perf_counter()
                    product.submit(call, served, _ratings(served.steps, draw))
                except (Refused, HTTPException, OSError) as error:
                    run.errors.append(repr(error))
                    call.close()
                else:
                    run.submit_ms.append(1000 * (time.perf_counter() - got))
                    run.next_ms.append(1000 * (got - asked))
                    run.submitted.append(served.solution)
                time.sleep(pause)

    began = time.perf_counter()
    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(work, range(clients)))
    run.seconds = time.perf_counter() - began
    return run


def _ratings(steps: int, draw: random.Random) -> list[int]:
    return [1] * steps if draw.random() < RIGHT_SHARE else [1] * draw.randrange(2, steps) + [-1]
