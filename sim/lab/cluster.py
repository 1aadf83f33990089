"""A pool of Dask workers, reached through their scheduler."""

import contextlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from sim.core.errors import DosadiError, InputError, quote
from sim.lab.trials import Outcome, Trial, run_trial

PATIENCE_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0
_RUNS_A_THREAD = 2
"""One running and one waiting, so that no worker idles while its answer travels."""


class DaskPool:
    """The scheduler itself runs again whatever a worker that dies was holding."""

    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        try:
            import distributed
        except ImportError:
            raise DosadiError(
                "--scheduler needs Dask, which comes with the extra dosadi[cluster]. In Dosadi's "
                "checkout: pip install '.[cluster]'"
            ) from None
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("--scheduler is empty. Give an address, such as tcp://HOST:8786.")
        # These log tracebacks for the very failures that are put into words here.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._notify = quote(address, 200), notify
        self._threads, self._counted_at = -1, -_RECOUNT_SECONDS
        connect: Callable[..., Any] = distributed.Client
        try:
            self._client = connect(address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except (ValueError, TypeError, AssertionError):
            raise InputError(
                f"--scheduler {self._address} is not an address. Write tcp://HOST:PORT."
            ) from None
        except (OSError, RuntimeError):
            raise DosadiError(
                f"Cannot reach a Dask scheduler at {self._address}. Check the address, and that "
                "`dask scheduler` is running there."
            ) from None
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        if self._client.status != "running":
            raise self._lost()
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
        try:
            future: Future[Outcome] = self._executor.submit(run_trial, trial)
        except (OSError, RuntimeError):
            raise self._lost() from None
        return future

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=PATIENCE_SECONDS)

    def _lost(self) -> DosadiError:
        return DosadiError(f"The Dask scheduler at {self._address} has stopped answering.")
