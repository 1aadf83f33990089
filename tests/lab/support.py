"""Small sweeps, and the `dosadi` command in this process or in one of its own."""

import contextlib
import csv
import io
import json
import os
import signal
import subprocess
from concurrent.futures import Future
from typing import NamedTuple

from dosadi_tui.cli.main import main
from sim.core.clock import ticks
from sim.lab.axes import parse_axes
from sim.lab.ledger import Ledger
from sim.lab.plan import make_plan
from sim.lab.sweep import run_missing
from sim.lab.trials import run_trial
from sim.storage.start import StartOptions
from tests.terminal import DOSADI

SMALL = ("--population", 24)


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def dosadi(*arguments):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main(list(map(str, arguments)))
        except SystemExit as ending:
            code = ending.code
    return Result(code, out.getvalue(), err.getvalue())


@contextlib.contextmanager
def started(*arguments, program=DOSADI, output=subprocess.PIPE):
    """In a process group of its own, as a shell would start it. None of it outlives the block."""
    command = [program, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=output, stderr=output, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


class InlinePool:
    """Runs each trial at once, in this process."""

    def __init__(self, _jobs=1, work=run_trial):
        self.work, self.trials = work, []

    def capacity(self):
        return 1

    def submit(self, trial):
        self.trials.append(trial)
        future = Future()
        try:
            future.set_result(self.work(trial))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self):
        pass


def plan_of(*vary, seeds=2, days=2, population=24, **start):
    return make_plan(
        StartOptions(population=population, **start), parse_axes(vary), seeds, ticks(days)
    )


def sweep(folder, plan, pool=None, **callbacks):
    with Ledger(folder, plan) as ledger:
        run_missing(ledger, pool or InlinePool(), **callbacks)
        ledger.tidy()
    return ledger


def table(path):
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
