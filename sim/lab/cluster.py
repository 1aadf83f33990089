"""A pool of Dask workers, reached through their scheduler."""

import asyncio
import contextlib
import importlib.metadata
import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from sim.core.errors import DosadiError, InputError, quote
from sim.core.extras import missing_extra
from sim.core.text import printable
from sim.lab.trials import Outcome, Trial, run_trial
from sim.minds.code import checksum_of_file
from sim.minds.errors import MindError

PATIENCE_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0
_RUNS_A_THREAD = 2
"""One running and one waiting, so that no worker idles while its answer travels."""
_WHAT_TRAVELS = (
    "Only your file, and the modules that its import statements name, travel to Dask's workers. "
    "Install any library there, and copy any other file to the same path."
)
_NOT_THERE = ("raised FileNotFoundError", "raised ModuleNotFoundError", "There is no module")


class DaskPool:
    """The scheduler itself runs again whatever a worker that dies was holding."""

    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        try:
            import distributed  # It is an optional extra.
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("--scheduler is empty. Give an address, such as tcp://HOST:8786.")
        # These log tracebacks for the very failures that are put into words here.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._notify = quote(address, 200), notify
        self._threads, self._counted_at = -1, -_RECOUNT_SECONDS
        self._running: set[Future[Outcome]] = set()
        connect: Callable[..., Any] = distributed.Client
        try:
            self._check_version(asyncio.run(_scheduler_version(address)))
            self._client = connect(address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except ValueError:
            raise InputError(
                f"--scheduler {self._address} is not an address. Write tcp://HOST:PORT."
            ) from None
        except (OSError, RuntimeError, LookupError, TypeError, AssertionError):
            # The last three come from a server that answers, but is no scheduler.
            raise DosadiError(
                f"Cannot reach a Dask scheduler at {self._address}. Check that `dask scheduler` "
                "is running there, and that the port is its own (8786 by default) and not its "
                "dashboard's."
            ) from None
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        self._check_failures()
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            try:
                counts = self._client.sync(
                    self._client.scheduler.ncores, callback_timeout=PATIENCE_SECONDS * 3
                )
            except (OSError, RuntimeError, AttributeError):
                raise self._lost() from None
            if self._threads and not counts:
                self._notify(f"The scheduler at {self._address} has no workers. Waiting for one.")
            self._threads, self._counted_at = sum(counts.values()), time.monotonic()
        return _RUNS_A_THREAD * self._threads

    def submit(self, trial: Trial) -> Future[Outcome]:
        call = pickle.dumps(_Call(trial))
        try:
            future: Future[Outcome] = self._executor.submit(pickle.loads, call)
        except (OSError, RuntimeError):
            raise self._lost() from None
        self._running.add(future)
        checked: Future[Outcome] = Future()
        future.add_done_callback(partial(_pass_on, checked))
        return checked

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=PATIENCE_SECONDS)

    def _check_version(self, theirs: str) -> None:
        """Dask's protocol changes from one month's release to the next, without notice."""
        ours = importlib.metadata.version("distributed")
        if theirs.split(".")[:2] != ours.split(".")[:2]:
            raise DosadiError(
                f"The scheduler at {self._address} has Dask {printable(theirs, 40)}, and this "
                f"machine has {ours}. Install the same version on every machine."
            )

    def _check_failures(self) -> None:
        """A worker without Dosadi fails each run at once, and so would soon be given them all."""
        for future in [future for future in self._running if future.done()]:
            self._running.remove(future)
            if not future.cancelled() and isinstance(error := future.exception(), ImportError):
                raise DosadiError(
                    f"A Dask worker cannot run Dosadi: {printable(str(error), 200)}. "
                    "Install the same Dosadi on every worker."
                )

    def _lost(self) -> DosadiError:
        return DosadiError(f"The Dask scheduler at {self._address} has stopped answering.")


def _pass_on(checked: Future[Outcome], done: Future[Outcome]) -> None:
    """Fail a run whose worker lacks a file of the user's, or has another copy than this machine."""
    try:
        outcome = done.result()
        for path, theirs in outcome.files.items():
            if checksum_of_file(Path(path)) not in ("", theirs):
                raise MindError(f"Its worker has another {path}. {_WHAT_TRAVELS}")
        checked.set_result(outcome)
    except MindError as error:
        lacking = any(words in str(error) for words in _NOT_THERE)
        checked.set_exception(error.followed_by(_WHAT_TRAVELS) if lacking else error)
    except Exception as error:
        checked.set_exception(error)


@attrs.frozen
class _Call:
    """A trial that runs when it is unpickled.

    A Dask worker dies of a task that it cannot import. Sent as bytes for `pickle.loads`, such a
    trial merely fails, and the scheduler needs no Dosadi.
    """

    trial: Trial

    def __reduce__(self) -> tuple[Callable[[Trial], Outcome], tuple[Trial]]:
        return run_trial, (self.trial,)


async def _scheduler_version(address: str) -> str:
    """Asked before a client connects, since Dask's own handshake has no timeout."""
    import distributed  # It is an optional extra.

    dask: Any = distributed  # Its functions have no type annotations.
    security = dask.Security().get_connection_args("client")
    async with (
        asyncio.timeout(PATIENCE_SECONDS),
        dask.rpc(address, connection_args=security) as scheduler,
    ):
        versions = await scheduler.versions()
    return str(versions["packages"]["distributed"])
