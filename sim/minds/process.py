"""Code that is named by a flag or a string. Each run has a fresh process for it.

So nothing carries over from run to run, and nothing that the code does can harm the run: it may
change folder, start pools, crash or hang. `keeper.py` and `serving.py` are the other side.
"""

import codecs
import contextlib
import io
import operator
import os
import pickle
import selectors
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

import attrs

from sim.core.errors import DosadiError, InputError
from sim.core.files import reason
from sim.governance.outside import Answer, Question
from sim.minds.code import Code
from sim.minds.errors import MindError
from sim.minds.mind import Mind, Occasion
from sim.minds.sources import read_again
from sim.policy import Forecast, Handoff, Inspection, Order, PastDay, Report, Situation, Work

GRACE_SECONDS = 1.0
"""How long code has at the end of its run, to close its files and call its exit handlers."""
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from sim.minds.keeper import main; "
    "main(int(sys.argv[1]), int(sys.argv[2]))"
)
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:replace"}
_PIPE_BYTES = 65_536


class NamedFunction(Mind):
    def __init__(self, code: Code) -> None:
        self.files: dict[Path, str] = {}
        """Checksums of the user's files that it has used, beyond those in its `Code`."""
        self._code = code
        self._process: _Process | None = None
        self._run: object = None
        """The one that the process has answered."""
        self._ending: weakref.finalize[[], NamedFunction] | None = None
        self._choosing = threading.RLock()

    def prepare(self, seed: int) -> None:
        self._load(self._start(seed))

    def answer(self, question: Question, occasion: Occasion) -> Answer:
        with self._choosing:
            process, same_run = self._process, self._run in (None, occasion.run)
            if not (process and same_run and process.serves(occasion.seed)):
                self._code = read_again(self._code) if process else self._code
                process = self._start(occasion.seed)
            self._run = occasion.run
        try:
            self._load(process)
        except InputError as error:  # The file has been edited since the run began.
            raise MindError(str(error)) from None
        answer = self._exchange(process, (question, occasion.tick))
        assert answer
        return answer

    def close(self) -> None:
        if self._ending:
            self._ending()

    def _start(self, seed: int) -> "_Process":
        self.close()
        try:
            process = self._process = _Process(self._code.typed, seed)
        except OSError as error:
            raise MindError(f"Cannot start {self._code.typed}: {reason(error)}.") from None
        self._run, self._ending = None, weakref.finalize(self, process.end)
        return process

    def _load(self, process: "_Process") -> None:
        with process.turn:
            if not process.loaded:
                try:
                    self._exchange(process, (self._code, process.seed))
                except DosadiError:
                    process.end()
                    raise
                process.loaded = True

    def _exchange(self, process: "_Process", request: object) -> Answer | None:
        try:
            outcome, files = process.exchange(request)
        except BaseException:  # After ctrl+c, its late reply must not be taken for the next one.
            process.end()
            raise
        self.files |= files
        if isinstance(outcome, DosadiError):
            raise outcome
        return outcome


class _Process:
    """What it prints is passed to `sys.stderr`, so that it cannot spoil a command's results."""

    def __init__(self, name: str, seed: int) -> None:
        self.seed, self.loaded = seed, False
        self.turn = threading.RLock()
        """Held while a reply is awaited."""
        self._name, self._owner, self._ended = name, os.getpid(), False
        self._channel, channel = socket.socketpair()
        self._lifeline, lifeline = socket.socketpair()
        with channel, lifeline:
            descriptors = [channel.fileno(), lifeline.fileno()]
            path = [str(Path(each).absolute()) for each in sys.path]
            # In a session of its own, it gets no signal from the terminal and cannot read from it.
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _START, *map(str, descriptors), *path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | _ENVIRONMENT,
                pass_fds=descriptors,
                start_new_session=True,
            )
        assert self._keeper.stdout
        self._output = self._keeper.stdout
        self._replies = self._channel.makefile("rb")
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        for each in (self._channel, self._lifeline):
            each.settimeout(None)

    def serves(self, seed: int) -> bool:
        return not self._ended and self.seed == seed and self._owner == os.getpid()

    def exchange(self, request: object) -> tuple[Answer | DosadiError | None, dict[Path, str]]:
        with self.turn:
            if self._ended:
                raise MindError(f"{self._name} was stopped.")
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                self._channel.sendall(_pickled(request))
                if self._channel in self._wait_for([self._channel, self._lifeline]):
                    return pickle.load(self._replies)  # type: ignore[no-any-return]
            code = self._lifeline.recv(16) if self._wait_for([self._lifeline], GRACE_SECONDS) else 0
            raise MindError(f"{self._name} {_how_it_ended(int(code or 0))}.")

    def end(self) -> None:
        """With all that it has started. Code that is still thinking gets no time to tidy up."""
        if self._ended or self._owner != os.getpid():
            return
        self._ended = True
        if self.turn.acquire(blocking=False):
            with contextlib.suppress(OSError):
                self._channel.shutdown(socket.SHUT_WR)
                self._wait_for([self._lifeline], GRACE_SECONDS)
            self.turn.release()
        with contextlib.suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._keeper.wait(GRACE_SECONDS)
        if self.turn.acquire(timeout=GRACE_SECONDS):
            for each in (self._replies, self._channel, self._lifeline, self._output):
                each.close()
            self.turn.release()

    def _wait_for(self, sockets: list[socket.socket], seconds: float | None = None) -> list[object]:
        """Those that can be read. Meanwhile, it passes on what is printed."""
        deadline = None if seconds is None else monotonic() + seconds
        with selectors.PollSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            for each in sockets:
                selector.register(each, selectors.EVENT_READ)
            while deadline is None or (seconds := deadline - monotonic()) > 0:
                ready: list[object] = [key.fileobj for key, _ in selector.select(seconds)]
                if self._output in ready:
                    ready.remove(self._output)
                    if not (printed := os.read(self._output.fileno(), _PIPE_BYTES)):
                        selector.unregister(self._output)
                    with contextlib.suppress(OSError, ValueError):  # Nobody may be reading.
                        print(self._decode(printed), end="", file=sys.stderr, flush=True)
                if ready:
                    return ready
        return []


def _pickled(request: object) -> bytes:
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _BY_FIELDS
    pickler.dump(request)
    return stream.getvalue()


def _by_fields(kind: type[attrs.AttrsInstance]) -> Callable[[Any], tuple[type, Any]]:
    values = operator.attrgetter(*attrs.fields_dict(kind))
    return lambda each: (kind, values(each))


_BY_FIELDS: dict[type, Any] = {
    kind: _by_fields(kind)
    for kind in (Question, Situation, Handoff, Inspection, Order, Work, Report, PastDay, Forecast)
}
"""A question holds scores of these, and attrs' own way of pickling them is over twice as slow."""


def _how_it_ended(code: int) -> str:
    if code < 0:
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"ended its process, with exit code {code}, before it had answered"
