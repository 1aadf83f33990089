"""A run's place among the live runs: the socket on which it listens, and its entry."""

import math
import os
import socket
import time
from itertools import count

import attrs

from dosadi_tui.protocol import registry
from sim.core.errors import StorageError
from sim.live.forward_run import ForwardRun
from sim.live.run_folder import short_name
from sim.supervision import disk

_CHECK_SECONDS = 0.1


class Registration:
    def __init__(self, run: ForwardRun) -> None:
        self.name = short_name(run.sim)
        """It stays through branches and loads."""
        self.listener: socket.socket | None = None
        self.problem = ""
        """Why the run is not listed, if it is not."""
        self._run = run
        self._place = registry.folder()
        self._started = time.time()
        self._checked_at = -math.inf
        self._inode = 0
        self._published: object = None

    def keep_up(self) -> None:
        """Follow the run's changes, and list it again if its entry has gone.

        That happens when the user logs out, or when temporary files are cleaned.
        """
        run, now = self._run, time.monotonic()
        state = run.generation, run.log_folders and run.log_folders[-1]
        if state == self._published and now - self._checked_at < _CHECK_SECONDS:
            return
        changed, self._published, self._checked_at = state != self._published, state, now
        if not self._has_socket():
            self._place = registry.folder()  # If the old one cannot be made again, it is another.
        entry = registry.entry_path(self._place, self.name)
        if changed or self.problem or not (self._has_socket() and os.path.lexists(entry)):
            elsewhere = [] if self._has_socket() else registry.runs_elsewhere()
            try:
                with registry.locked(self._place):
                    if not self._has_socket():
                        self._listen({entry.name for entry in elsewhere})
                    self._publish()
                self.problem = ""
            except StorageError as error:
                self.problem = str(error)
        if not self.problem:
            registry.link_to(self._place)

    def close(self) -> None:
        if self._has_socket():
            disk.discard(registry.entry_path(self._place, self.name))
            disk.discard(registry.socket_of(self._place, self.name))
        if self.listener:
            self.listener.close()

    def _has_socket(self) -> bool:
        try:
            return registry.socket_of(self._place, self.name).stat().st_ino == self._inode
        except OSError:
            return False

    def _publish(self) -> None:
        run = self._run
        entry = registry.RegistryEntry(
            self.name,
            os.getpid(),
            run.sim.scenario.name,
            run.sim.seed,
            self._started,
            os.path.realpath(run.saves) if run.folder else "",
            tuple(map(os.path.realpath, run.log_folders)),
            str(run.latch),
        )
        disk.write_note(registry.entry_path(self._place, self.name), attrs.asdict(entry))

    def _listen(self, taken: set[str]) -> None:
        taken = taken.union(registry.clear_away_dead(self._place))
        names = (f"{self.name}-{number}" if number > 1 else self.name for number in count(1))
        self.name = next(name for name in names if name not in taken)
        path = registry.socket_of(self._place, self.name)
        self.listener = socket.create_server(str(path), family=socket.AF_UNIX)
        self.listener.setblocking(False)
        self._inode = path.stat().st_ino
