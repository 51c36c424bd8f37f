"""Stands between clients and a Postgres of our own, and breaks their connections as a faulty proxy would.

It acknowledges every packet, so TCP's own time-outs never notice.
"""

import socket
from contextlib import suppress
from threading import Event, Thread

# How psycopg names prepared statements. Labelling runs those.
PREPARED = b"_pg3_"


class Relay:
    def __init__(self, server_socket, listener=None):
        self.server_socket = str(server_socket)
        self.listener = listener or socket.create_server(("127.0.0.1", 0))
        self.links = []
        # While this is set, new connections are silent too.
        self.mute = False
        self._trap = None

    @property
    def port(self):
        return self.listener.getsockname()[1]

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for end in (self.listener, *(end for link in self.links for end in (link.client, link.server))):
            _hang_up(end)
            end.close()

    def break_at(self, words, how, *, after=None, again=False):
        """`how` breaks the next link whose client sends `words`, before they pass. Returns an event that it then sets.

        With `after`, those bytes must have passed earlier in the same transaction. With `again`, the very same
        message must have, as when a cursor fetches its second batch.
        """
        self._trap = Trap(words, how, after, again)
        return self._trap.sprung

    def silence_all(self):
        for link in self.links:
            link.silence()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
                server.connect(self.server_socket)
                self.links.append(link := Link(client, server, broken=self.mute))
                for source, target in ((client, server), (server, client)):
                    Thread(target=self._pass_on, args=[link, source, target], daemon=True).start()

    def _pass_on(self, link, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if self._trap and source is link.client and not link.broken:
                    self._trap.watch(link, data)
                if not link.broken:
                    target.sendall(data)
        if not link.broken:
            _hang_up(target)


class Trap:
    def __init__(self, words, how, after, again):
        self.words, self.how, self.after, self.again = words, how, after, again
        self.sprung = Event()
        self._primed, self._seen = set(), set()

    def watch(self, link, data):
        if self.words in data and self.again and data not in self._seen:
            self._seen.add(data)
        elif self.words in data and (self.after is None or link in self._primed) and not self.sprung.is_set():
            self.sprung.set()
            self.how(link)
        elif self.after and self.after in data:
            self._primed.add(link)
        elif b"BEGIN" in data or b"COMMIT" in data:
            self._primed.discard(link)


class Link:
    def __init__(self, client, server, *, broken):
        self.client, self.server, self.broken = client, server, broken

    def silence(self):
        """Neither end hears of the other again."""
        self.broken = True

    def half_cut(self):
        """The client sees its connection close, and Postgres does not."""
        self.broken = True
        _hang_up(self.client)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
