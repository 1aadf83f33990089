"""The course of `dosadi run`: check everything, run, and then keep whatever can be kept."""

import contextlib
import json
import os
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path

import attrs

from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.overview import print_overview
from dosadi_tui.cli.progress import progress_bar
from dosadi_tui.cli.stopping import Stop, stop_on_signals
from sim.breakpoints import Breakpoint
from sim.core.clock import TICKS_PER_DAY, when
from sim.core.errors import InputError, StorageError, quote
from sim.core.records import Event, Record
from sim.lab.export import FILES, Export
from sim.lab.places import TakenError, check_save
from sim.live.slices import advance_for
from sim.simulation import Simulation
from sim.storage.folders import saves_folder
from sim.storage.start import Start

SLICE_SECONDS = 0.05


@attrs.frozen
class Job:
    start: Start
    ticks: int
    until: Sequence[str]
    as_json: bool
    save: Path | None
    out: Path | None
    overwrite: bool


def carry_out(job: Job) -> None:
    points = [Breakpoint(condition) for condition in job.until]
    run = Simulation.open(job.start)
    warn(run.warnings)
    run.attach(_warn_if_skipped, replays=True)
    with stop_on_signals() as stop:
        export = _prepare(job, run)
        if export is None:
            ending = _advance(run, job.ticks, points, stop)
        elif _catch_up(export, run.tick, stop):
            with export.following(run):
                ending = _advance(run, job.ticks, points, stop, export)
        else:
            ending = f"Interrupted while replaying the past. The run is at {when(run.tick)}."
        done, failures = _keep(job, run, export)
        for line in filter(None, (ending, *done)):
            tell(line)
        if job.as_json:
            print(json.dumps(run.summary()))
        else:
            print_overview(run)
    if failures:
        raise StorageError(" ".join(failures))
    stop.exit_if_asked()


def _warn_if_skipped(record: Record) -> None:
    if isinstance(record, Event) and record.kind == "skipped":
        warn([f"{when(record.tick)}: {record.text}"])


def _prepare(job: Job, run: Simulation) -> Export | None:
    try:
        if job.save:
            check_save(job.save, job.overwrite)
        if job.save and job.out:
            out = _real(job.out)
            if _real(job.save) in (out, *out.parents, *(out / name for name in FILES)):
                raise InputError(f"--out needs the name {job.save}. Give --save another.")
        return Export(run.capture(), job.out, job.overwrite) if job.out else None
    except TakenError as error:
        raise InputError(f"{error} Choose another place, or add --overwrite.") from None


def _catch_up(export: Export, tick: int, stop: Stop) -> bool:
    with progress_bar("Replaying", tick / TICKS_PER_DAY, "days") as show:
        while not export.catch_up(SLICE_SECONDS):
            if stop.asked():
                return False
            show(export.tick / TICKS_PER_DAY)
    warn(filter(None, [export.warning]))
    return True


def _advance(
    run: Simulation, ticks: int, points: list[Breakpoint], stop: Stop, export: Export | None = None
) -> str:
    """Returns why it ended, unless that was simply the last day."""
    if tripped := run.check(points):
        return f"{quote(tripped.condition)} is met already, at {when(run.tick)}."
    first, goal = run.tick, run.tick + ticks
    with progress_bar("Running", ticks / TICKS_PER_DAY, "days") as show:
        while run.tick < goal:
            if stop.asked():
                return f"Interrupted at {when(run.tick)}."
            if tripped := advance_for(run, goal, SLICE_SECONDS, points):
                return f"{quote(tripped.condition)} was met at {when(run.tick)}."
            if export and export.failure:
                warn([f"{export.failure} The run goes on without its export."])
                export = None
            show((run.tick - first) / TICKS_PER_DAY)
    wanted = " or ".join(quote(point.condition) for point in points)
    return f"{wanted} was not met by {when(run.tick)}." if points else ""


def _keep(job: Job, run: Simulation, export: Export | None) -> tuple[list[str], list[str]]:
    """What was written, and what could not be. One failure stops nothing else."""
    done, failures = [], []
    if job.save:
        try:
            run.save(job.save)
            done.append(f"Saved as {job.save}")
        except StorageError as error:
            failures.append(f"{error} {_rescue(run, saves_folder(job.start.saves))}")
    if export:
        try:
            export.finish()
            done.append(f"The records up to {when(export.tick)} are in {export.folder}")
        except StorageError as error:
            failures.append(f"The export is cut short. {error}")
    return done, failures


def _rescue(run: Simulation, saves: Path) -> str:
    name = f"rescued-{run.seed}-day-{run.day}-{secrets.token_hex(2)}.toml"
    for folder in (lambda: saves, tempfile.gettempdir):
        with contextlib.suppress(StorageError, OSError):
            run.save(path := Path(folder(), name))
            return f"The run is saved as {path} instead."
    return "It could not be saved anywhere else either."


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for the write to report."""
    return Path(os.path.realpath(path))
