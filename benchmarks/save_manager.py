"""Opening the save manager in a real pseudo-terminal, with 1,000 saves and with 10.

python benchmarks/save_manager.py
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from cockpit import DOSADI, running
from save_files import saved_again

from sim import Simulation

OPENINGS = 15
MOST = 3
PREVIEWED = rb"the lowest gauge"
"""It is painted with the first rows, once the save under the cursor has been read."""


def opening_time(folder: Path, count: int) -> float:
    run = Simulation.new(seed=1)
    run.advance(30)
    run.save(folder / "0.toml")
    save = (folder / "0.toml").read_text().rpartition("# crc32")[0]
    for number in range(1, count):
        (folder / f"{number}.toml").write_text(saved_again(save, run.date_next_save()))
    times = []
    with running([*DOSADI, "--paused", "--saves", str(folder)]) as session:
        for _ in range(OPENINGS):
            times.append(session.time_key(b"\x0f", PREVIEWED))
            session.drain(1.5)  # The rest are read meanwhile.
            os.write(session.fd, b"\x1b")
            session.drain(0.4)
    return median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DOSADI_SAVES=scratch, XDG_CONFIG_HOME=scratch, XDG_RUNTIME_DIR=scratch)
        os.environ.update(TERM="xterm-256color", COLORTERM="truecolor")
        few, many = (opening_time(Path(scratch, str(count)), count) for count in (10, 1000))
    print(f"From ctrl+o to the list and its preview: {few:.0f} ms with 10 saves,")
    print(f"{many:.0f} ms with 1,000 = {many / few:.2f}× (at most {MOST}×)")
    sys.exit(many > MOST * few)
