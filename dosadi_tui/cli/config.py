"""`dosadi config`: check the settings, and print them in full."""

from dosadi_tui.cli import options
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.output import print_utf8, warn
from sim.storage.start import StartOptions


@takes("start", options.start_options, without=["overseer"])
def command(start: StartOptions) -> None:
    """Check the settings and print them, in full, as TOML."""
    import tomli_w

    from sim.settings.scenario import to_table
    from sim.storage.opening import resolve

    scenario = resolve(start).scenario
    warn(scenario.warnings)
    print_utf8(tomli_w.dumps(to_table(scenario)))
