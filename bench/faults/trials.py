"""Troubles in which nothing dies, and the site has to go on answering truthfully."""

import json
import random
import re
import socket
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import msgspec

from bench.faults.checks import Result
from bench.faults.clients import HURRIED, Caller, Labeller, Ledger
from bench.faults.jobs import BULKY, CLOSING, WORK, Admin, make_file
from bench.faults.links import relayed
from bench.faults.site import Site
from tests.nginx import proxies
from tests.processes import wait_for
from tests.relay import PREPARED, Link, Relay
from tests.stalling import stalled, stalled_form, stalled_upload
from tests.startup.sites import free_port

CLOSERS = [f"generated-closer-{number}" for number in range(12)]
_SECONDS_TO_ANSWER_AGAIN = 60
_SECONDS_UNREACHABLE = 30
_EXPORT = f"/api/v1/projects/{BULKY}/exports/native/"

_ANSWERS = f"Everyone labelled again within {_SECONDS_TO_ANSWER_AGAIN} s of a broken connection"
_DOCTOR = "`doctor` named the trouble, and did not hang"
_STALLS = "Everyone labelled beside stalled transfers, and memory stayed flat"
_EXPORTS = "No export that failed passed as whole"
_CLOSES = "Closing a round gave no deadlock, no refusal and no late review"
_IDS = "No id came again after a restore"


@dataclass
class Trials:
    site: Site
    admin: Admin
    people: list[Labeller]
    tokens: dict[str, str]
    # Waits until these jobs have ended.
    await_jobs: Callable[[list[int]], object]
    dice: random.Random
    short: bool
    relay: Relay = field(init=False)
    # By claim.
    _seen: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _complaints: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _has_bulk: bool = False

    def results(self) -> list[Result]:
        return [Result(claim, "; ".join(seen), self._complaints[claim]) for claim, seen in self._seen.items()]

    def _note(self, claim: str, seen: str, *complaints: str | bool) -> None:
        self._seen[claim].append(seen)
        self._complaints[claim] += [f"{claim}? {complaint}" for complaint in complaints if complaint]

    def _everyone_labels(self, seconds: float) -> float | None:
        """How long that took. Twice each, since one review may have been as good as done."""
        began, before = time.monotonic(), [person.finished for person in self.people]
        while any(person.finished < count + 2 for person, count in zip(self.people, before, strict=True)):
            if time.monotonic() - began > seconds:
                return None
            time.sleep(0.05)
        return time.monotonic() - began

    # Broken connections

    @contextmanager
    def behind_relay(self) -> Iterator[None]:
        with relayed(self.site) as self.relay:
            yield

    def half_cut(self) -> None:
        self._break_in_a_write(Link.half_cut)
        self._answers_again("half-cut")

    def silence(self) -> None:
        self._break_in_a_write(lambda _: self.relay.silence_all())
        self._answers_again("silent")

    def cut_off(self) -> None:
        """No new connection gets through either, so only Postgres's own time-outs can free the locks."""

        def cut(_: Link) -> None:
            self.relay.mute = True
            self.relay.silence_all()

        self._break_in_a_write(cut)
        until = time.monotonic() + _SECONDS_UNREACHABLE
        self._consult("postgres")
        time.sleep(max(0, until - time.monotonic()))
        self.relay.mute = False
        self._answers_again("cut off")

    def hold_a_lock(self) -> None:
        with self.site.database() as database, database.transaction():
            database.execute("LOCK annotation_assignment")
            # `doctor` takes a wait of under a second for ordinary contention.
            waiting = "SELECT FROM pg_locks WHERE NOT granted AND clock_timestamp() - waitstart > '1 s'"
            wait_for(lambda: database.execute(waiting).rowcount, what="a request to wait for the lock")
            self._consult("locks")
        self._answers_again("locked")

    def _break_in_a_write(self, how: Callable[[Link], None]) -> None:
        """Just before a commit, so that the session holds its person's lock, which that person's retry needs."""
        sprung = self.relay.break_at(b"COMMIT", how, after=PREPARED)
        wait_for(sprung.is_set, what="a write to break")

    def _answers_again(self, fault: str) -> None:
        took = self._everyone_labels(_SECONDS_TO_ANSWER_AGAIN)
        self._note(_ANSWERS, f"{fault}: {took:.0f} s" if took else fault, not took and f"Not when {fault}.")

    def _consult(self, part: str) -> None:
        began = time.monotonic()
        report = json.loads(self.site.cli("doctor", "--json", check=False, timeout=60).stdout)
        faults = {finding["part"] for finding in report["findings"] if finding["state"] == "fault"}
        self._note(_DOCTOR, f"{part}: {time.monotonic() - began:.0f} s", part not in faults and f"It named {faults}.")

    # Transfers

    def _add_bulk(self) -> None:
        """An export of several batches, and of more than the buffers between server and client hold."""
        if not self._has_bulk:
            meta = {"padding": "x" * 20_000}
            lines = [{"problem": f"Bulk {n}", "steps": ["One step."], "meta": meta} for n in range(600)]
            file = ("bulk.jsonl", msgspec.json.Encoder().encode_lines(lines))
            self.await_jobs([self.admin.start("import", BULKY, "imports", files={"file": file})])
            self._has_bulk = True

    def stall(self) -> None:
        self._add_bulk()
        port, token = self.site.port, {"Authorization": f"Bearer {self.tokens['admin']}"}
        count, before = 50, self._web_megabytes()
        with ExitStack() as stack:
            downloads = [stack.enter_context(stalled(port, "GET", _EXPORT, token)) for _ in range(count)]
            for _ in range(25):
                stack.enter_context(stalled_upload(port, f"/api/v1/projects/{WORK}/imports/", token))
                stack.enter_context(stalled_form(port))
            # While the exports are written, and again once each has begun to arrive.
            took = self._everyone_labels(20)
            for download in downloads if took else ():
                download.recv(1, socket.MSG_PEEK)
            took = took and self._everyone_labels(20)
            grown = self._web_megabytes() - before
        seen = f"{count} downloads of 12 MB, 50 uploads, {grown:+.0f} MB"
        self._note(_STALLS, seen, not took and "Labelling stopped.", grown > 200 and f"It grew by {grown:.0f} MB.")

    def _web_megabytes(self) -> float:
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in self.site.family("web"))
        return sum(map(int, re.findall(r"VmRSS:\s+(\d+)", statuses))) / 1024

    def break_exports(self) -> None:
        self._add_bulk()
        ports, folder = [free_port(), free_port()], self.site.log.with_name("nginx")
        folder.mkdir()
        ways = {"directly": self.site.port, "nginx": ports[0], "nginx with HTTP/1.0": ports[1]}
        with proxies(folder, self.site.port, ports):
            for way, port in ways.items():
                sprung, status = self.relay.break_at(b"FETCH", Link.half_cut, again=True), None
                with suppress(httpx.TransportError):
                    status = self.admin.caller.client.get(f"http://127.0.0.1:{port}{_EXPORT}").status_code
                self._note(_EXPORTS, way, status == 200 and f"It did {way}.", not sprung.is_set() and "None failed.")

    # Closing rounds

    def close_rounds(self) -> None:
        closes, ledger = 4 if self.short else 60, Ledger()
        file = make_file(900 + len(self.admin.jobs), 60 * closes + 200, labelled=0)
        self.await_jobs([self.admin.start_import(file, CLOSING)])
        admin = Caller(self.admin.caller.client, ledger)
        callers = {name: Caller(self.site.client(self.tokens[name]), ledger) for name in CLOSERS}
        people = [Labeller(name, caller, CLOSING, 0, HURRIED) for name, caller in callers.items()]
        for person in people:
            person.start()
        try:
            for number in range(1, closes + 1):
                plan = {"size": 200, "overlap": 1 + number % 2, "per_problem": 10, "strategy": "random", "seed": number}
                self.await_jobs([self.admin.start("select", CLOSING, "rounds", json=plan)])
                time.sleep(self.dice.uniform(0.05, 0.3))
                admin.call("PATCH", f"projects/{CLOSING}/rounds/{number}/", json={"state": "closed"})
        finally:
            for person in people:
                person.stopping.set()
            for person in people:
                person.join()
        with self.site.database() as database:
            [(stored, late)] = database.execute(
                "SELECT count(*), count(*) FILTER (WHERE late) FROM annotation_review "
                "WHERE finish_reason IS NOT NULL AND project_id = (SELECT id FROM annotation_project WHERE slug = %s)",
                [CLOSING],
            )
        submitted = len(ledger.submitted)
        self._note(
            _CLOSES,
            f"{closes} closes, {len(people)} people, {submitted:,} submits",
            *ledger.bad_replies,
            # A deadlock is refused with 503.
            ledger.refusals != Counter() and f"Refusals: {dict(ledger.refusals)}.",
            late > 0 and f"{late} reviews are late.",
            (stored != submitted or not stored) and f"{stored} reviews are stored.",
        )

    # Restoring

    def back_up(self) -> None:
        self.site.cli("backup", self.site.log.with_name("site.zip"))

    def restore_elsewhere(self, ledger: Ledger) -> None:
        """Twice from the same backup, with labelling after each."""
        given_out = set(ledger.ratings)
        for turn in ("first", "second"):
            (folder := self.site.log.with_name(turn)).mkdir()
            site = Site(folder, web_workers=1)
            site.cli("restore", self.site.log.with_name("site.zip"))
            try:
                site.start()
                new = set()
                for person in self.people:
                    caller = Caller(site.client(self.tokens[person.name]), Ledger())
                    # The first may be work that the backup itself holds open.
                    for kept in (set(), new, new):
                        work = caller.call("POST", f"projects/{WORK}/next/").json()
                        kept.add(work["id"])
                        caller.call("POST", f"assignments/{work['id']}/skip/", json={})
            finally:
                site.stop()
            again = sorted(new & given_out)
            self._note(_IDS, f"{turn} restore: {len(new)} ids", bool(again) and f"These did: {again}.")
            given_out |= new
