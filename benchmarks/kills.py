"""Kills a process at random moments while it saves, and checks what it leaves. Exits 1 on a loss.

python benchmarks/kills.py [ROUNDS]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from sim import InputError, Simulation

# The named save and the autosaves are written over and over. Packing takes most of a save's time,
# and a kill then proves little, so it is done once: the kills land in the writes themselves.
SAVER = """
import sys
from pathlib import Path
from sim import Simulation
from sim.storage import savefile
from sim.live.run_folder import RunFolder

sim = Simulation.new(seed=1)
sim.advance(3)
capture, saves = sim.capture(), Path(sys.argv[1])
packed = savefile.pack(capture)
savefile.pack = lambda _: packed
folder = RunFolder(saves, sim, print)
while True:
    savefile.write_save(saves / "named.toml", capture)
    savefile.write_save(path := folder.next_autosave(), capture)
    folder.autosaved(path)
    print("saved", flush=True)
"""


class Outcome(NamedTuple):
    loadable: bool
    mid_write: bool


def one_round(saves, seed):
    with subprocess.Popen([sys.executable, "-c", SAVER, saves], stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.15))
        saver.kill()
    try:
        days = [Simulation.load(path).day for path in saves.rglob("*.toml")]
    except InputError:
        days = []
    return Outcome(len(days) >= 2 and set(days) == {3}, any(saves.rglob(".*.tmp")))


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [one_round(Path(folder, str(seed)), seed) for seed in range(rounds)]
    loadable, mid_write = map(sum, zip(*outcomes, strict=True))
    print(f"{rounds} kills, {mid_write} of them with a file half-written.")
    print(f"{loadable} left every save loadable.")
    sys.exit(loadable < rounds)


if __name__ == "__main__":
    main()
