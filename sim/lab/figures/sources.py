"""From whatever a user names to its figure: a save, an export, a sweep or a score."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from sim.core.clock import ticks
from sim.core.errors import InputError
from sim.core.text import plural
from sim.lab.export import SCENARIO, SUMMARY, Export, exported_end, exported_scenario
from sim.lab.figures.course import Course
from sim.lab.figures.interval_figures import score_figure, sweep_figure
from sim.lab.figures.run_figure import run_figure
from sim.lab.findings import find
from sim.lab.ledger import read_outcomes
from sim.lab.manifest import MANIFEST, Manifest
from sim.lab.plan import Plan
from sim.lab.record_files import COUNCILLORS
from sim.lab.resuming import stored_variants
from sim.lab.scores import SCORES, read_scores
from sim.live.slices import advance_for
from sim.settings.scenario import Scenario
from sim.simulation import Simulation
from sim.storage.opening import capture_at
from sim.storage.places import present

Progress = Callable[[float], object]
"""Is told the share of a replay that is done."""
Warn = Callable[[str], object]

_SLICE_SECONDS = 0.05


def figure_of(source: Path, progress: Progress, warn: Warn) -> Figure:
    """The figure for a source. Raises `InputError`."""
    if not source.is_dir():
        return _of_save(source, progress, warn)
    if present(source, [SCORES]):
        return _of_score(source)
    if present(source, [MANIFEST]):
        return _of_sweep(source, warn)
    if present(source, [COUNCILLORS]):
        return _of_export(source, progress)
    if present(source, [SCENARIO, SUMMARY]) == [SCENARIO, SUMMARY]:
        return _of_older_export(source, progress)
    raise InputError(
        f"{source} holds no export, sweep or score. Name the --out of one, or a save's file."
    )


def _of_export(folder: Path, progress: Progress) -> Figure:
    course, scenario = Course.read(folder), exported_scenario(folder)
    if not course.days:
        raise InputError("This run has not finished a day, so there is nothing to plot. Run it on.")
    if course.has_handoffs:
        run, last = Simulation(scenario), ticks(course.days[-1])
        run.attach(partial(course.watch_outbreaks, run.world))
        _replay(run, last, progress)
    settings = scenario.settings
    return run_figure(
        f"{scenario.name}: seed {scenario.seed}, {settings.colony.population:,} colonists, "
        f"model {settings.model}, policy {settings.policy}",
        course,
    )


def _of_save(path: Path, progress: Progress, warn: Warn) -> Figure:
    """A save keeps only its recent past, and an export has it all."""
    capture = capture_at(path, "Plot the folder that this writes: dosadi run {name} --out DIR")
    with tempfile.TemporaryDirectory() as scratch:
        export = Export(capture, Path(scratch))
        while not export.catch_up(_SLICE_SECONDS):
            progress(export.progress)
        export.finish()
        if export.warning:
            warn(export.warning)
        return _of_export(export.folder, progress)


def _of_older_export(folder: Path, progress: Progress) -> Figure:
    """Version 0.1 wrote neither unmet work nor vote weights, so its run is repeated for them."""
    run, (last, digest) = Simulation(exported_scenario(folder)), exported_end(folder)
    with tempfile.TemporaryDirectory() as scratch:
        export = Export(run.capture(), Path(scratch))
        export.catch_up(_SLICE_SECONDS)
        with export.following(run):
            _replay(run, last, progress)
        export.finish()
        if run.digest() != digest:
            raise InputError(
                f"{folder / SCENARIO} does not repeat the run that was exported. "
                "Undo any edit to it, or export the run again."
            )
        return _of_export(export.folder, progress)


def _replay(run: Simulation, last: int, progress: Progress) -> None:
    while run.tick < last:
        advance_for(run, last, _SLICE_SECONDS)
        progress(run.tick / last)


def _of_sweep(folder: Path, warn: Warn) -> Figure:
    manifest = Manifest.read(folder)
    variants = stored_variants(folder, manifest)
    seeds = range(manifest.first_seed, manifest.first_seed + manifest.seeds)
    plan = Plan(tuple(manifest.keys), tuple(variants), seeds, ticks(manifest.days))
    outcomes = read_outcomes(folder, plan.rows)
    findings = find(plan, outcomes)
    if not any(finding.difference or len(variants) == 1 for finding in findings):
        raise InputError(f"Too few runs in {folder} have finished. Repeat the sweep's command.")
    if not all(outcome.complete for outcome in outcomes.values()):
        warn("An older Dosadi did not measure unmet work. Repeat the sweep's command to add it.")
    origin = variants[0].origin
    scenario = origin if isinstance(origin, Scenario) else origin.scenario
    title = f"{scenario.name}: {_extent(manifest)}"
    if len(outcomes) < len(plan.rows):
        title += f" ({len(outcomes):,} of {len(plan.rows):,} runs finished)"
    return sweep_figure(title, plan, findings)


def _of_score(folder: Path) -> Figure:
    if not (scores := read_scores(folder)):
        raise InputError(f"{folder / SCORES} holds no score. Repeat the score's command.")
    return score_figure(f"Scores: {_extent(Manifest.read(folder))}", scores)


def _extent(manifest: Manifest) -> str:
    first, last = manifest.first_seed, manifest.first_seed + manifest.seeds - 1
    seeds = f"seeds {first} to {last}" if last > first else f"seed {first}"
    return f"{plural(manifest.days, 'day')}, {seeds}, model {manifest.model}"
