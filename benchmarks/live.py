"""What it costs to leave a run detached or watched, and how soon a lockdown shows.

python benchmarks/live.py [speed] [lockdown] [halts]
"""

import contextlib
import logging
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from cockpit import DOSADI, running

from dosadi_tui.client import runs
from dosadi_tui.protocol.clock import GetTickReached, SetPaused, Step, StepBack
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.compare import ForgetBranching, GetBranching
from dosadi_tui.protocol.files import BeginExport, CancelExport
from dosadi_tui.protocol.saves import ListSaves, Load, Save
from dosadi_tui.protocol.watching import NextFrame
from sim import Simulation
from sim.commands import Lockdown, Shock
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.errors import WouldLiftError
from sim.supervision import TaskSupervisor, layout

PROGRAM = DOSADI[0]
STRETCHES, STRETCH_SECONDS = 16, 1.5
PRESSES = 5
HALTS = 100_000


@contextlib.contextmanager
def detached(*flags):
    name = subprocess.check_output([PROGRAM, "start", "--seed", "7", *flags], text=True).strip()
    try:
        yield runs.find_run(name)
    finally:
        subprocess.run([PROGRAM, "stop", name], check=True, capture_output=True)


def speed_against_headless(population, viewers):
    """Short turns over the same days, since a machine's speed drifts from second to second."""
    headless = Simulation.new(seed=7, population=population)
    flags = "--population", str(population), "--speed", "max", "--paused"
    served = alone = 0.0
    with detached(*flags) as entry, contextlib.ExitStack() as stack:
        screens = [stack.enter_context(running([PROGRAM, "attach"])) for _ in range(viewers)]
        connection, _ = runs.join(entry)
        for _ in range(STRETCHES):
            began = time.perf_counter()
            connection.ask(SetPaused(False))
            while time.perf_counter() - began < STRETCH_SECONDS:
                time.sleep(0.05)
                for screen in screens:
                    screen.drain(0)
            connection.ask(SetPaused(True))
            served += time.perf_counter() - began
            tick = connection.ask(NextFrame()).tick
            began = time.perf_counter()
            headless.advance(ticks=tick - headless.tick)
            alone += time.perf_counter() - began
    return alone / served


def speed():
    for population in (240, 10_000):
        none, three = (speed_against_headless(population, viewers) for viewers in (0, 3))
        print(
            f"{population:,} colonists: detached {none:.2f}× headless, three viewers {three:.2f}×"
        )
    with detached("--paused") as entry:
        worker = psutil.Process(entry.pid)
        worker.cpu_percent(2)
        print(f"Detached and paused: {worker.cpu_percent(20):.2f}% of a core")


def time_lockdown(screen, connection, work=lambda: None):
    """Milliseconds until `l` is confirmed on screen, pressed just after another client's `work`."""
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(work)
        taken = screen.time_key(b"l", b"LOCKDOWN ACTIVE")
        while not busy.done():
            screen.drain(0.05)
    with contextlib.suppress(WouldLiftError):  # The key came first, and so it won.
        busy.result()
    connection.ask(Give(Lockdown(False)))
    screen.wait_for(b"All agents active")
    return taken


def lockdown():
    with running([*DOSADI, "--paused"]) as screen:
        connection, _ = runs.join(runs.find_run(None))
        at_rest = statistics.median(time_lockdown(screen, connection) for _ in range(30))
    print(f"Lockdown shown at 240 colonists, paused: median {at_rest:.0f} ms")
    with running([*DOSADI, "--population", "100000", "--paused"]) as screen:
        connection, _ = runs.join(runs.find_run(None), patience=600)
        ask, exported = connection.ask, Path(os.environ["DOSADI_SAVES"], "export")

        def before_midnight():
            ask(Step(TICKS_PER_DAY - 1 - ask(NextFrame()).tick % TICKS_PER_DAY))
            while ask(GetTickReached()):
                screen.drain(0.05)

        def branch():
            ask(StepBack(1).confirm())
            while ask(NextFrame()).pace.rewinding:
                screen.drain(0.05)
            ask(Give(Shock("water_handling", 1.1, 1)))

        def requests(*each):
            return lambda: [ask(request) for request in each]

        def after_a_while(*each):
            """The key comes after 80 to 180 ms, and one tick may be over by then."""
            return lambda: time.sleep(0.08) or requests(*each)()

        cases = {
            "midnight": (before_midnight, after_a_while(Step(TICKS_PER_HOUR))),
            "a save": (None, requests(Save("busy", overwrite=True), ListSaves())),
            "a rewind": (requests(Step(10), ListSaves()), requests(StepBack(5))),
            "a comparison": (branch, requests(GetBranching(), ForgetBranching())),
            "an export": (None, requests(BeginExport(str(exported)), CancelExport())),
            "a load": (requests(ListSaves()), requests(Load("busy"))),
        }
        for name, (prepare, work) in cases.items():
            times = []
            for _ in range(PRESSES):
                if prepare:
                    prepare()
                times.append(time_lockdown(screen, connection, work))
            print(
                f"At 100,000, during {name}: median {statistics.median(times):.0f} ms, "
                f"slowest of {PRESSES} {max(times):.0f} ms = {max(times) / at_rest:.1f}×",
                flush=True,
            )


def halts():
    logging.disable()
    supervisor = TaskSupervisor(Path(os.environ["DOSADI_SAVES"], "fleet"))
    supervisor.halt_task("first", "test")
    for number in range(HALTS):
        marker = supervisor.folder / layout.HALTS / f"{layout.file_stem(f'task-{number}')}.json"
        marker.write_text(f'{{"id": "task-{number}", "reason": "test"}}')
    times = []
    with running([PROGRAM, "watch", str(supervisor.folder)]) as screen:
        for number in range(20):
            screen.drain(random.uniform(0.1, 1))
            supervisor.halt_task(f"more-{number}", "test")
            began = time.perf_counter()
            supervisor.set_lockdown(True)
            screen.wait_for(b"LOCKDOWN ACTIVE")
            times.append(time.perf_counter() - began)
            supervisor.set_lockdown(False)
            screen.wait_for(b"All agents active")
    print(
        f"watch shows a lockdown, with {HALTS:,} halts on file: "
        f"median {statistics.median(times):.2f} s, slowest of 20 {max(times):.2f} s"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, lockdown, halts)}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DOSADI_SAVES=scratch, XDG_CONFIG_HOME=scratch, XDG_RUNTIME_DIR=scratch)
        os.environ.update(XDG_DATA_HOME=scratch, TERM="xterm-256color", COLORTERM="truecolor")
        for name in sys.argv[1:] or parts:
            parts[name]()
