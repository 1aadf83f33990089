"""One row of a sweep, run again from its folder so that it can be saved and opened."""

from collections.abc import Callable
from pathlib import Path

from sim.core.clock import ticks
from sim.core.errors import DosadiError, InputError, quote
from sim.lab.ledger import read_outcomes, variant_path
from sim.lab.manifest import MANIFEST, Manifest
from sim.lab.plan import describe_row
from sim.lab.row_answers import read_row_answers
from sim.lab.trials import Trial
from sim.live.slices import advance_for
from sim.overseeing import NOBODY
from sim.simulation import Simulation
from sim.storage.opening import resolve
from sim.storage.places import present
from sim.storage.start import StartOptions

_SLICE_SECONDS = 0.05


class Row:
    def __init__(self, folder: Path, number: int) -> None:
        if not present(folder, [MANIFEST]):
            raise InputError(f"{folder} holds no sweep. Give the --out of one that has run.")
        manifest = Manifest.read(folder)
        rows = range(1, len(manifest.variants) * manifest.seeds + 1)
        if number not in rows:
            raise InputError(f"{folder} has rows 1 to {len(rows):,}, and no row {quote(number)}.")
        variant, offset = divmod(number - 1, manifest.seeds)
        self._path = variant_path(folder, variant)
        opening = resolve(StartOptions(str(self._path)))
        origin = opening.capture or opening.scenario
        self.trial = Trial(origin, manifest.first_seed + offset, ticks(manifest.days))
        values = manifest.variants[variant]
        self.label = describe_row(number, manifest.keys, values, self.trial.seed)
        self._recorded = read_outcomes(folder, [number]).get(number)
        if not self._recorded and manifest.overseers and manifest.overseers[variant] != NOBODY:
            raise InputError(f"Row {number} has not finished. Repeat the sweep's command.")
        self._answers = read_row_answers(folder, number)

    def rerun(self, progress: Callable[[int], object] = lambda ticks: None) -> Simulation:
        """The run at its last tick. Raises `DosadiError` unless it has the recorded digest."""
        run = self.trial.begin_again(self._answers)
        first = run.tick
        while run.tick < first + self.trial.ticks:
            advance_for(run, first + self.trial.ticks, _SLICE_SECONDS)
            progress(run.tick - first)
        if self._recorded and run.digest() != self._recorded.digest:
            raise DosadiError(
                f"Run again, this row does not give its recorded digest. If {self._path} was "
                "edited, repeat the sweep's command to restore it. If Dosadi has changed, "
                "sweep again into a new folder."
            )
        return run
