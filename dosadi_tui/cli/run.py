"""`dosadi run`: advance a run with no screen, and say where it stands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dosadi_tui.cli import options


def command(
    source: options.Source = None,
    days: Annotated[float, typer.Option(metavar="N", help="How many more days to run.")] = 30,
    as_json: options.Json = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the run at the end.")
    ] = None,
    seed: options.Seed = None,
    population: options.Population = None,
    presets: options.Presets = None,
    configs: options.Configs = None,
    assignments: options.Assignments = None,
    saves: options.Saves = None,
) -> None:
    """Run N more days with no screen."""
    from sim.simulation import Simulation

    sim = Simulation.open(
        options.start_of(source, seed, population, presets, configs, assignments, saves)
    )
    options.warn(sim.warnings)
    sim.advance(days)
    if save:
        sim.save(save)
    print(json.dumps(sim.summary(), indent=None if as_json else 2))
