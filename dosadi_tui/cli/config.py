"""`dosadi config`: check the settings, and print them in full."""

import sys

from dosadi_tui.cli import options


def command(
    source: options.Source = None,
    seed: options.Seed = None,
    population: options.Population = None,
    presets: options.Presets = None,
    configs: options.Configs = None,
    assignments: options.Assignments = None,
    saves: options.Saves = None,
) -> None:
    """Check the settings and print them, in full, as TOML."""
    import tomli_w

    from sim.settings.scenario import to_table
    from sim.storage.opening import resolve

    start = options.start_of(source, seed, population, presets, configs, assignments, saves)
    scenario = resolve(start).scenario
    options.warn(scenario.warnings)
    sys.stdout.buffer.write(tomli_w.dumps(to_table(scenario)).encode())  # TOML is always UTF-8
