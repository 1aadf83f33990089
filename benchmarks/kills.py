"""Kills a worker at random moments among saves, lockdowns, rewinds and loads. Exits 1 on a loss.

python benchmarks/kills.py [ROUNDS]

Each worker is the real one, forked from this process so that it has nothing to import.
"""

import os
import random
import signal
import socket
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from dosadi_tui.cli.resume import newest_save
from dosadi_tui.client.connection import Connection
from dosadi_tui.protocol.clock import Step, StepBack
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.lifecycle import Hello, Open, version
from dosadi_tui.protocol.saves import Load, Restart, Save
from dosadi_tui.protocol.wire import WorkerGoneError
from dosadi_tui.worker import process
from sim import InputError, Simulation
from sim.commands import Lockdown
from sim.core.clock import TICKS_PER_HOUR
from sim.core.errors import DosadiError
from sim.live.housekeeping import is_in_use, run_folders
from sim.live.latch import Throw, set_latch
from sim.storage.start import StartOptions

LONGEST_LIFE_SECONDS = 0.25
OTHER_REQUESTS = (
    Save("named", overwrite=True),
    Step(TICKS_PER_HOUR),
    Step(5 * TICKS_PER_HOUR),
    StepBack(TICKS_PER_HOUR),
    Load("named"),
    Restart(),
)
"""None is confirmed, so none may lift a lockdown."""


class Outcome(NamedTuple):
    loadable: bool
    locked: bool
    """Whether a lockdown had been confirmed, and no lift asked for since."""
    lost: bool
    saves: int


def fork_worker():
    ours, theirs = socket.socketpair()
    if not (pid := os.fork()):
        try:
            os.setsid()
            ours.close()
            process.main(theirs)
        finally:
            os._exit(1)
    theirs.close()
    return pid, Connection(ours)


def work_until_killed(worker, latch, chance):
    locked = False
    while True:
        try:
            if (roll := chance.random()) < 0.2:
                locked = worker.ask(Give(Lockdown(True))).active
            elif roll < 0.3:
                set_latch(latch, Throw(made=time.monotonic()))
                locked = True
            elif roll < 0.45:
                locked = False
                worker.ask(Give(Lockdown(False)))
            else:
                worker.ask(chance.choice(OTHER_REQUESTS))
            time.sleep(chance.uniform(0, 0.01))
        except WorkerGoneError:
            return locked
        except DosadiError:
            pass  # It would have lifted the lockdown, or there is no such save yet.


def one_round(saves, seed):
    chance, (pid, worker) = random.Random(seed), fork_worker()
    worker.ask(Open(StartOptions(seed=seed, population=24, saves=saves), paused=True))
    latch = Path(worker.ask(Hello(version(), "operator")).latch)
    # With its group, a save dies in mid-write. Without, that save goes on beside the resume.
    kill = chance.choice([os.kill, os.killpg])
    killer = threading.Timer(chance.uniform(0, LONGEST_LIFE_SECONDS), kill, (pid, signal.SIGKILL))
    killer.start()
    locked = work_until_killed(worker, latch, chance)
    killer.join()
    os.waitpid(pid, 0)
    worker.close()
    while any(map(is_in_use, run_folders(saves))):
        time.sleep(0.001)  # A child forked just now has the lock for an instant.
    try:
        newest = newest_save([saves])[1].path
        runs = {path: Simulation.load(path) for path in saves.rglob("*.toml")}
    except InputError:
        return Outcome(False, locked, False, 0)
    return Outcome(True, locked, locked and not runs[newest].world.lockdown, len(runs))


def main():
    rounds, outcomes = int(sys.argv[1]) if len(sys.argv) > 1 else 1000, []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(XDG_RUNTIME_DIR=folder, XDG_DATA_HOME=folder)
        for seed in range(rounds):
            outcomes.append(outcome := one_round(Path(folder, str(seed)), seed))
            if outcome.lost or not outcome.loadable:
                print(f"Round {seed}: {outcome}", flush=True)
    loadable, locked, lost, saves = map(sum, zip(*outcomes, strict=True))
    print(f"{rounds:,} kills left {saves:,} saves. After {loadable:,}, every one was loadable.")
    print(f"{locked:,} came during a confirmed lockdown. After resume, {lost} of those were off.")
    sys.exit(loadable < rounds or lost > 0)


if __name__ == "__main__":
    main()
