"""Opening the save manager in a real pseudo-terminal, with 1,000 saves and with 10.

python benchmarks/save_manager.py
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from cockpit import DOSADI, Session, running
from save_files import saved_again

from sim import Simulation

OPENINGS = 15
MOST = 3
IDLE_CPU_SECONDS = 0.03
PREVIEWED = rb"the lowest gauge"
"""It is painted with the first rows, once the save under the cursor has been read."""


def with_saves(folder: Path, count: int) -> list[str]:
    """Fill the folder, and give the command that opens a monitor on it."""
    run = Simulation.new(seed=1)
    run.advance(30)
    run.save(folder / "0.toml")
    save = (folder / "0.toml").read_text().rpartition("# crc32")[0]
    for number in range(1, count):
        (folder / f"{number}.toml").write_text(saved_again(save, run.date_next_save()))
    return [*DOSADI, "--paused", "--saves", str(folder)]


def opening_time(session: Session) -> float:
    took = session.time_key(b"\x0f", PREVIEWED)
    used = 0.0
    while session.cpu_seconds() > used + IDLE_CPU_SECONDS:  # The rest are being read.
        used = session.cpu_seconds()
        session.drain(0.5)
    os.write(session.fd, b"\x1b")
    session.drain(0.5)
    return took


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DOSADI_SAVES=scratch, XDG_CONFIG_HOME=scratch, XDG_RUNTIME_DIR=scratch)
        os.environ.update(TERM="xterm-256color", COLORTERM="truecolor")
        commands = [with_saves(Path(scratch, str(count)), count) for count in (10, 1000)]
        with running(commands[0]) as small, running(commands[1]) as large:
            # By turns, since a machine's speed drifts from second to second.
            pairs = [(opening_time(small), opening_time(large)) for _ in range(OPENINGS)]
    few, many = map(median, zip(*pairs, strict=True))
    print(f"From ctrl+o to the list and its preview: {few:.0f} ms with 10 saves,")
    print(f"{many:.0f} ms with 1,000 = {many / few:.2f}× (at most {MOST}×)")
    sys.exit(many > MOST * few)
