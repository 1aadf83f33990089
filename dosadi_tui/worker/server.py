"""The worker's loop: whatever its clients have asked for, then a slice of the run."""

import contextlib
import errno
import os
import selectors
import socket
from collections.abc import Iterator

from dosadi_tui.protocol.wire import WireError
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.peer import Peer
from dosadi_tui.worker.session import Session
from sim.core.notices import Notice

_MOST_CLIENTS = 100
_ACCEPTED_A_TURN = 8


class Server:
    """The worker's loop, which serves clients and advances the run. It lists the run while open."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._selector = selectors.DefaultSelector()
        self._listener: socket.socket | None = None
        self._peers: list[Peer] = []
        self._wait = 0.0
        self._keep_listed()
        if problem := session.registration.problem:
            session.announce(Notice(f"No other terminal can reach this run. {problem}", "error"))

    def add(self, channel: socket.socket, *, owner: bool = False) -> None:
        """Serve a connection. When the `owner`'s closes, the run ends."""
        peer = Peer(channel, Client(self.session))
        peer.client.owns_run = owner
        self._peers.append(peer)
        self._selector.register(channel, selectors.EVENT_READ, peer)

    def turn(self, *, wait: bool = True) -> None:
        """Call it again and again, until the session is `ending`."""
        ready = [key.data for key, _ in self._selector.select(self._wait if wait else 0)]
        for peer in filter(None, ready):
            with self._or_drop(peer):
                peer.exchange()
        if None in ready:
            self._accept()
        if self.session.ending:
            return
        self._wait = self.session.work()
        self._keep_listed()
        for peer in list(self._peers):
            with self._or_drop(peer):
                self._wait = min(self._wait, peer.resume())
                wanted = selectors.EVENT_WRITE if peer.backed_up else selectors.EVENT_READ
                self._selector.modify(peer.channel, wanted, peer)

    def unlist(self, farewell: str) -> None:
        """Take no more lockdowns, not even by the latch. Whoever has stopped the run waits on."""
        self.session.registration.close()
        for peer in [each for each in self._peers if each.client.cursor in self.session.screens]:
            self._drop(peer, farewell)
        self.session.take_latch()

    def close(self, farewell: str = "") -> None:
        """Stop serving. Without a `farewell`, the clients take the end for a failure."""
        self.session.registration.close()
        for peer in self._peers:
            peer.close(farewell)
        self._selector.close()

    def _keep_listed(self) -> None:
        registration = self.session.registration
        registration.keep_up()
        if registration.listener and registration.listener is not self._listener:
            if self._listener:
                self._selector.unregister(self._listener)
                self._listener.close()
            self._listener = registration.listener
            self._selector.register(self._listener, selectors.EVENT_READ)

    def _accept(self) -> None:
        """A newcomer may bring a lockdown, and so is never the one that is turned away."""
        assert self._listener
        descriptors = os.sysconf("SC_OPEN_MAX")
        most = min(_MOST_CLIENTS, descriptors // 2)  # The rest are for its journal, log and saves.
        for _ in range(_ACCEPTED_A_TURN):
            try:
                channel, _address = self._listener.accept()
            except OSError as error:
                if error.errno in (errno.EMFILE, errno.ENFILE):
                    self._make_room()
                return
            if len(self._peers) >= most:
                self._make_room()
            self.add(channel)

    def _make_room(self) -> None:
        """Drop the connection that has been silent for longest, and a screen only if need be."""
        screens = self.session.screens
        if guests := [peer for peer in self._peers if not peer.client.owns_run]:
            self._drop(min(guests, key=lambda p: (p.client.cursor in screens, p.heard_at)))

    @contextlib.contextmanager
    def _or_drop(self, peer: Peer) -> Iterator[None]:
        """Whatever goes wrong with a connection costs that connection alone."""
        try:
            yield
        except (OSError, EOFError, WireError):
            self._drop(peer)

    def _drop(self, peer: Peer, farewell: str = "") -> None:
        self._selector.unregister(peer.channel)
        self._peers.remove(peer)
        peer.close(farewell)
        self._wait = 0
