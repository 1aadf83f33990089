"""How the monitor feels, in a real pseudo-terminal, beside a bare Textual app in the same run.

python benchmarks/cockpit.py [--keys 150] [--starts 5]
"""

import argparse
import fcntl
import os
import pty
import random
import re
import select
import signal
import statistics
import struct
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from sim import Simulation

SIZE = (120, 36)
DOSADI = [str(Path(sys.executable).with_name("dosadi")), "--seed", "7"]
BARE = [sys.executable, str(Path(__file__).with_name("bare_app.py"))]
PAINTED = rb"Quit"
"""In the bare app, the line that holds this word is painted after each key."""
PANES = {b"1": "Staffing", b"4": "Alerts", b"6": "Colony"}
FULL_INBOX_COLONIST_DAYS = 70_000
FULL_HISTORY_DAYS = 400
SCREENS = {
    "Trends": (b"t", rb"days 0 to"),
    "Council": (b"c", rb"Watching for|No alert is"),
    "Tuning": (b"o", rb"Allowed"),
    "Graveyard": (b"x", rb"Statistics"),
    "Compare": (b"C", rb"one sample"),
    "A page": (b"2\r", rb"Vote weight"),
}
"""The keys that open each, and words that are painted once its figures have come."""
OPENINGS = 8
STRETCHES, STRETCH_SECONDS = 16, 1.5


class Session:
    def __init__(self, command: list[str]) -> None:
        self.started = time.perf_counter()
        self.pid, self.fd = pty.fork()
        if not self.pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", SIZE[1], SIZE[0], 0, 0))
            os.execv(command[0], command)

    def wait_for(self, pattern: bytes) -> re.Match[bytes]:
        seen, deadline = b"", time.monotonic() + 60
        while not (found := re.search(pattern, seen)):
            if time.monotonic() > deadline or not select.select([self.fd], [], [], 60)[0]:
                sys.exit(f"Nothing like {pattern!r} was painted within a minute.")
            seen = seen[-200:] + os.read(self.fd, 1 << 16)
        return found

    def drain(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while select.select([self.fd], [], [], max(0, end - time.perf_counter()))[0]:
            os.read(self.fd, 1 << 16)

    def time_key(self, key: bytes, pattern: bytes) -> float:
        """Milliseconds from a key to its paint, at a random phase of the frame."""
        self.drain(random.uniform(0.08, 0.18))
        pressed = time.perf_counter()
        os.write(self.fd, key)
        self.wait_for(pattern)
        return (time.perf_counter() - pressed) * 1000

    def day(self) -> float:
        day, hour = self.wait_for(rb"Day (\d+)(?:\x1b\[[\d;]*m)* (\d\d):").groups()
        return int(day) + int(hour) / 24

    def cpu_seconds(self) -> float:
        process = psutil.Process(self.pid)
        return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


@contextmanager
def running(command: list[str]) -> Iterator[Session]:
    session = Session(command)
    try:
        session.wait_for(PAINTED)
        yield session
    finally:
        os.kill(session.pid, signal.SIGTERM)
        try:
            while os.read(session.fd, 1 << 16):
                pass
        except OSError:
            pass
        os.close(session.fd)
        os.waitpid(session.pid, 0)


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def key_times(session: Session, count: int, keys: tuple[bytes, bytes]) -> list[float]:
    """Moving the focus between two panes repaints both. The one that has it gets a heavy frame."""
    turns = [keys[press % 2] for press in range(count)]
    return [session.time_key(key, f"┏.{{0,200}}?{PANES[key]}".encode()) for key in turns]


def first_paint(command: list[str]) -> float:
    with running(command) as session:
        return (time.perf_counter() - session.started) * 1000


def at_max_speed(population: int, keys: int, bare: float) -> None:
    headless = Simulation.new(seed=7, population=population)
    with running([*DOSADI, "--population", str(population), "--speed", "max"]) as session:
        session.wait_for(b"is \\d+ colonist")  # The map is showing.
        while session.day() * population < FULL_INBOX_COLONIST_DAYS:
            pass
        # Short turns over the same days, since a machine's speed drifts from second to second.
        watched = alone = 0.0
        for _ in range(STRETCHES):
            first, began = session.day(), time.perf_counter()
            session.drain(STRETCH_SECONDS)
            last = session.day()
            watched += time.perf_counter() - began
            session.time_key(b" ", b"PAUSED")
            headless.advance(days=max(0, first - headless.tick / 120_000))
            began = time.perf_counter()
            headless.advance(days=last - first)
            alone += time.perf_counter() - began
            session.time_key(b" ", "▶".encode())
        session.drain(0.5)
        times = {"key to paint": key_times(session, keys, (b"4", b"1"))}
        times["onto the map"] = key_times(session, keys, (b"6", b"1"))
        switch = []
        for _ in range(20):
            switch.append(session.time_key(b"l", b"LOCKDOWN ACTIVE"))
            session.time_key(b"l", b"Lift the lockdown?")
            switch.append(session.time_key(b"y", b"All agents active"))
    print(f"{population:,} colonists at max speed, with a full inbox and the map showing")
    for name, each in times.items():
        print(
            f"  {name:<16} p50 {statistics.median(each):.0f} ms, p95 {p95(each):.0f} ms "
            f"= {p95(each) / bare:.2f}× bare (target 1.5×)"
        )
    print(
        f"  lockdown shown   p95 {p95(switch):.0f} ms = {p95(switch) / 100:.2f} frames (target 2)"
    )
    print(f"  simulation       {alone / watched:.2f}× headless (target 0.85×)")


def on_further_screens(keys: int, bare: float) -> None:
    """A letter typed into a screen's filter makes it sift its rows and paint them again."""
    letter, backspace, escape = "§".encode(), b"\x7f", b"\x1b"
    print("The further screens at max speed, with a full history")
    with running([*DOSADI, "--speed", "max"]) as session:
        while session.day() < FULL_HISTORY_DAYS:
            pass
        session.time_key(b"<", b"PAUSED")
        session.drain(2)
        session.time_key(b"l", b"LOCKDOWN ACTIVE")  # It starts a branch, for Compare.
        session.time_key(b"l", b"Lift the lockdown?")
        session.time_key(b"y", b"All agents active")
        session.time_key(b" ", "▶".encode())
        for name, (opener, painted) in SCREENS.items():
            openings, times = [], []
            for _ in range(OPENINGS):
                openings.append(session.time_key(opener, painted))
                os.write(session.fd, b"/")
                for _ in range(keys // OPENINGS):
                    times.append(session.time_key(letter, letter))
                    os.write(session.fd, backspace)
                for _ in ("the filter", "the screen"):
                    os.write(session.fd, escape)
                    session.drain(0.4)
            print(
                f"  {name:<16} opens in {statistics.median(openings):.0f} ms; key to paint "
                f"p50 {statistics.median(times):.0f} ms, p95 {p95(times):.0f} ms "
                f"= {p95(times) / bare:.2f}× bare"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keys", type=int, default=150)
    parser.add_argument("--starts", type=int, default=5)
    options = parser.parse_args()

    pairs = [(first_paint(BARE), first_paint(DOSADI)) for _ in range(options.starts)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    print(f"First paint        {ours:.0f} ms = {ours / bare:.2f}× bare (target 3×)")

    with running([*DOSADI, "--paused"]) as session:
        session.drain(2)
        before = session.cpu_seconds()
        session.drain(10)
        print(
            f"Paused             {(session.cpu_seconds() - before) / 10:.1%} of a core (target 2%)"
        )

    with running(BARE) as session:
        bare = p95([session.time_key((b"4", b"1")[n % 2], PAINTED) for n in range(options.keys)])
    print(f"Bare app           key to paint p95 {bare:.0f} ms")
    for population in (240, 10_000):
        at_max_speed(population, options.keys, bare)
    on_further_screens(options.keys, bare)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DOSADI_SAVES=scratch, XDG_CONFIG_HOME=scratch, XDG_RUNTIME_DIR=scratch)
        os.environ.update(TERM="xterm-256color", COLORTERM="truecolor")
        # Both apps start from compiled code, as they do once installed.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=f"{scratch}/code")
        first_paint(BARE), first_paint(DOSADI)
        main()
