"""What the task supervisor and its watcher cost, as ratios measured in one run.

Run `python benchmarks/supervision.py`. It needs about 400 MB of temporary space, and exits 1 if a
target is missed.
"""

import fcntl
import json
import logging
import math
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path

import psutil

from sim.supervision import TaskSupervisor

DOSADI = str(Path(sys.executable).with_name("dosadi"))
SHORT, LONG = 1_000, 1_000_000
TASKS = 100_000
NEWEST = "the-newest-task"
CALL_TARGET, WATCH_TARGET, STATE_TARGET = 3.0, 2.0, 0.25


def interleaved(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """The median of each trial. Taking turns spreads the machine's noise over all alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def per_call(work: Callable[[], object], calls: int = 500) -> float:
    started = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - started) / calls


def against_append(folder: Path, call: Callable[[TaskSupervisor], dict], **caps) -> list[float]:
    """A bare append of the event that `call` logs, and `call` itself."""
    supervisor = TaskSupervisor(folder, **caps)
    event = call(supervisor)["event"]
    bare_log = str(folder / "bare.jsonl")

    def bare() -> None:
        event["event_id"] = str(uuid.uuid4())
        with open(bare_log, "a") as file:  # noqa: PTH123 - a Path would slow the baseline
            file.write(json.dumps(event) + "\n")

    return interleaved(41, lambda: per_call(bare), lambda: per_call(lambda: call(supervisor)))


def calls(root: Path) -> list[bool]:
    budget = {"max_tokens_per_task": 10**9, "max_cost_per_task": 1e6, "max_seconds_per_task": 1e6}
    pairs = {
        "monitor_loop": against_append(root / "loop", lambda s: s.monitor_loop("task-123", 1)),
        "monitor_budget": against_append(
            root / "budget", lambda s: s.monitor_budget("task-123", 900, 0.0027), **budget
        ),
    }
    # So short a window is always full, which is the detector's worst case. It has no target.
    surge = {"surge_delegations": 10**9, "surge_seconds": 0.02}
    pair = against_append(root / "surge", lambda s: s.monitor_delegation("scout", 0), **surge)
    compare("monitor_delegation, counting a surge", pair, "µs", 1e6, math.inf)
    return [compare(name, pair, "µs", 1e6, CALL_TARGET) for name, pair in pairs.items()]


def many_tasks(folder: Path) -> bool:
    """The disk that tasks take up once each has gone over its budget, beside that of their log."""
    logging.getLogger("sim.supervision").disabled = True
    supervisor = TaskSupervisor(folder, max_tokens_per_task=1)
    for number in range(TASKS):
        supervisor.monitor_budget(f"task-{number}", 2)
    state = folder / ".supervisor"
    pair = [disk_used(folder.glob("task_log.*")), disk_used([state, *state.rglob("*")])]
    return compare(f"{TASKS:,} accounts and halts : their log", pair, "MB", 1e-6, STATE_TARGET)


def disk_used(paths: Iterable[Path]) -> float:
    return 512 * sum({status.st_ino: status.st_blocks for status in map(Path.stat, paths)}.values())


def write_log(folder: Path, lines: int) -> Path:
    """Real events, repeated under fresh task ids, and one breach at the very end."""
    supervisor = TaskSupervisor(folder, max_log_bytes=10**12)
    samples = [json.dumps(supervisor.monitor_loop("ID", n)["event"]) + "\n" for n in (1, 2, 3)]
    with (folder / "task_log.jsonl").open("w") as file:
        for number in range(lines - 2):
            file.write(samples[number % 3].replace("ID", f"task-{number // 3}"))
    supervisor.monitor_delegation(NEWEST, 1)
    supervisor.monitor_reflection(NEWEST, 2)
    return folder


def once(folder: Path) -> float:
    started = time.perf_counter()
    result = subprocess.run([DOSADI, "watch", folder, "--once"], capture_output=True, check=True)
    assert NEWEST.encode() in result.stdout
    return time.perf_counter() - started


def on_screen(folder: Path, text: str) -> tuple[float, float]:
    """The seconds until `text` is painted in a real terminal, and the peak memory in MB."""
    terminal, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color", "XDG_CONFIG_HOME": str(folder)}
    started = time.perf_counter()
    process = subprocess.Popen(
        [DOSADI, "watch", folder], stdin=inner, stdout=inner, stderr=inner, env=environment
    )
    try:
        # It is sampled, since the kernel's record of a child's peak begins at its parent's size.
        painted, peak, watcher = b"", 0, psutil.Process(process.pid)
        while text.encode() not in painted:
            if not select.select([terminal], [], [], 60)[0]:
                raise TimeoutError(f"{text!r} was never painted")
            painted = painted[-100:] + os.read(terminal, 65536)
            peak = max(peak, watcher.memory_info().rss)
        seconds = time.perf_counter() - started
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(inner)
    return seconds, peak / 1e6


def compare(name: str, pair: list[float], unit: str, scale: float, target: float) -> bool:
    base, measured = pair
    figures = f"{measured * scale:7.1f} against {base * scale:7.1f} {unit}"
    limit = f" (at most {target:g}×)" if math.isfinite(target) else ""
    print(f"{name:<38} {figures}  {measured / base:.2f}×{limit}")
    return measured / base <= target


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        met = [*calls(root), many_tasks(root / "many")]
        short, long = write_log(root / "short", SHORT), write_log(root / "long", LONG)
        pair = interleaved(7, lambda: once(short), lambda: once(long))
        met.append(compare("watch --once, 1,000,000 : 1,000 lines", pair, "ms", 1e3, WATCH_TARGET))
        pair = interleaved(
            7, lambda: on_screen(short, NEWEST)[0], lambda: on_screen(long, NEWEST)[0]
        )
        met.append(compare("newest event on screen", pair, "ms", 1e3, WATCH_TARGET))
        _, short_memory = on_screen(short, f"{SHORT:,} events")
        seconds, long_memory = on_screen(long, f"{LONG:,} events")
        pair = [short_memory, long_memory]
        met.append(compare("peak memory with every line counted", pair, "MB", 1, WATCH_TARGET))
        print(f"counting {LONG:,} lines in the background took {seconds:.1f} s")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
