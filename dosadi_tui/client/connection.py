"""The screen's end of the worker: start it, ask it things, and see it off."""

import asyncio
import contextlib
import pickle
import socket
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple, overload

from dosadi_tui.protocol.wire import HEADER, Call, Reply, WantFrame, pack, receive
from sim.core.errors import DosadiError

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk, Later
    from dosadi_tui.protocol.frames import Frame
    from sim.storage.start import Start

T = TypeVar("T")
Args = TypeVarTuple("Args")

_BRIEF_SECONDS = 1
_STOPPED = "The simulation has stopped."


class WorkerGoneError(DosadiError):
    """The worker's process has ended."""


class Worker:
    """Starts the process at once, so that it founds the colony while Textual is being imported."""

    def __init__(self, start: "Start", *, speed: float | None, paused: bool) -> None:
        self.start = start
        self._socket, theirs = socket.socketpair()
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, no signal from the terminal reaches it. It learns that the
        # screen has gone, however that happened, when its socket closes.
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "dosadi_tui.worker.process", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._socket.sendall(pack((start, speed, paused)))
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._writer: asyncio.StreamWriter | None = None
        self._connected = asyncio.Event()

    def first_frame(self) -> "Frame":
        """Wait until the run is open. Raises what the worker raised if it cannot be."""
        try:
            opened: Reply = receive(self._socket)
        except EOFError:
            raise self._gone() from None
        if opened.error:
            raise opened.error
        frame: Frame = opened.value
        return frame

    async def listen(self, show: "Callable[[Frame], Awaitable[float]]") -> None:
        """Pass each frame to `show`, which says how many seconds to leave before the next.

        Ends only by raising `WorkerGoneError`.
        """
        reader, writer = await asyncio.open_connection(sock=self._socket.dup())
        self._writer = writer
        self._connected.set()
        try:
            writer.write(pack(WantFrame(0)))
            while True:
                (size,) = HEADER.unpack(await reader.readexactly(HEADER.size))
                message = pickle.loads(await reader.readexactly(size))
                if not isinstance(message, Reply):
                    writer.write(pack(WantFrame(await show(message))))
                elif (future := self._waiting.pop(message.number, None)) and not future.done():
                    future.set_result(message)
        except (EOFError, ConnectionError):
            raise self._gone() from None
        finally:
            self._writer = None
            writer.close()
            for number, future in self._waiting.items():
                if not future.done():
                    future.set_result(Reply(number, error=WorkerGoneError(_STOPPED)))

    @overload
    async def call(self, function: "Callable[[Desk, *Args], Later[T]]", *args: *Args) -> T: ...
    @overload
    async def call(self, function: "Callable[[Desk, *Args], T]", *args: *Args) -> T: ...
    async def call(self, function: Callable[..., object], *args: object) -> object:
        """Run `function(desk, *args)` in the worker between two slices, and return its result.

        It must be a module's own function. A `DosadiError` that it raises is raised here.
        """
        await self._connected.wait()
        if self._writer is None:
            raise WorkerGoneError(_STOPPED)
        number = next(self._numbers)
        future = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._writer.write(pack(Call(number, function, args)))
        reply: Reply = await future
        if reply.error:
            raise reply.error
        return reply.value

    def close(self, slow: Callable[[], object] = lambda: None) -> str:
        """Let the worker save and exit, and wait for it. Returns its last words, if it failed.

        `slow` is called if that takes long enough to need explaining.
        """
        if self._complaints.closed:
            return ""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        try:
            self.process.wait(_BRIEF_SECONDS)
        except subprocess.TimeoutExpired:
            slow()
        with self._complaints:
            return self._last_words() if self.process.wait() > 0 else ""

    def _gone(self) -> WorkerGoneError:
        code = self.process.wait()
        how = f"was killed by signal {-code}" if code < 0 else "was told to stop"
        how = f"failed ({self._last_words()})" if code > 0 else how
        return WorkerGoneError(f"The simulation's process {how}.")

    def _last_words(self) -> str:
        self._complaints.seek(0)
        return self._complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
