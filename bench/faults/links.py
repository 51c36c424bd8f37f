"""Puts a relay between a running site and its embedded Postgres, by taking the place of Postgres's socket."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from bench.faults.site import BENCH, PORT, PORT_BEHIND_RELAY, Site
from tests.relay import Relay


@contextmanager
def relayed(site: Site) -> Iterator[Relay]:
    usual, aside = site.postgres_socket(PORT), site.postgres_socket(PORT_BEHIND_RELAY)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(waiting := usual.with_name("relay")))
    listener.listen(128)
    aside.hardlink_to(usual)
    waiting.replace(usual)
    with Relay(aside, listener) as relay:
        try:
            with site.database() as database:
                database.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                    "WHERE backend_type = 'client backend' AND application_name <> %s",
                    [BENCH],
                )
            yield relay
        finally:
            aside.replace(usual)
