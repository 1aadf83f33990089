"""The worker's loop: whatever its clients have asked for, then a slice of the run."""

import contextlib
import selectors
import socket
from collections.abc import Iterator

from dosadi_tui.protocol.wire import WireError
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.peer import Peer
from dosadi_tui.worker.session import Session
from sim.live.notices import Notice

_MOST_CLIENTS = 100


class Server:
    """It lists the run at once, and until it is closed."""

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

    def turn(self) -> None:
        """Call it again and again, until the session is `ending`."""
        for key, _ in self._selector.select(self._wait):
            if key.data is None:
                self._accept()
            else:
                with self._or_drop(key.data):
                    key.data.exchange()
        if self.session.ending:
            return
        self._wait = self.session.work()
        self._keep_listed()
        for peer in list(self._peers):
            with self._or_drop(peer):
                self._wait = min(self._wait, peer.resume())
                wanted = selectors.EVENT_WRITE if peer.backed_up else selectors.EVENT_READ
                self._selector.modify(peer.channel, wanted, peer)

    def close(self, farewell: str = "") -> None:
        """Without a `farewell`, its clients take the end for a failure."""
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
        assert self._listener
        try:
            channel, _ = self._listener.accept()
        except OSError:
            return
        if len(self._peers) < _MOST_CLIENTS:
            self.add(channel)
        else:
            channel.close()

    @contextlib.contextmanager
    def _or_drop(self, peer: Peer) -> Iterator[None]:
        """Whatever goes wrong with a connection costs that connection alone."""
        try:
            yield
        except (OSError, EOFError, WireError):
            self._selector.unregister(peer.channel)
            self._peers.remove(peer)
            peer.close()
            self._wait = 0
