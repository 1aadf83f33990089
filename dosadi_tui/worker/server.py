"""The worker's loop: whatever its clients have asked for, then a slice of the run."""

import contextlib
import selectors
import socket
from collections.abc import Iterator

from dosadi_tui.protocol.wire import WireError
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.peer import Peer
from dosadi_tui.worker.session import Session


class Server:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.stopping = False
        self._selector = selectors.DefaultSelector()
        self._peers: list[Peer] = []
        self._owner: Peer | None = None
        self._wait = 0.0

    def add(self, channel: socket.socket, *, owner: bool = False) -> None:
        """Serve a connection. When the `owner`'s closes, the run ends."""
        peer = Peer(channel, Client(self.session))
        self._peers.append(peer)
        self._selector.register(channel, selectors.EVENT_READ, peer)
        if owner:
            self._owner = peer

    def serve(self) -> None:
        while not self.stopping:
            self.turn()

    def turn(self) -> None:
        for key, _ in self._selector.select(self._wait):
            with self._or_drop(key.data):
                key.data.exchange()
        self._wait = self.session.work()
        for peer in list(self._peers):
            with self._or_drop(peer):
                self._wait = min(self._wait, peer.resume())
                wanted = selectors.EVENT_WRITE if peer.backed_up else selectors.EVENT_READ
                self._selector.modify(peer.channel, wanted, peer)

    def close(self) -> None:
        for peer in self._peers:
            peer.close()
        self._selector.close()

    @contextlib.contextmanager
    def _or_drop(self, peer: Peer) -> Iterator[None]:
        """Whatever goes wrong with a connection costs that connection alone."""
        try:
            yield
        except (OSError, EOFError, WireError):
            self._selector.unregister(peer.channel)
            self._peers.remove(peer)
            peer.close()
            self.stopping |= peer is self._owner
