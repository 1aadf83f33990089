"""`dosadi config`: check the settings, and print them in full."""

import sys

from dosadi_tui.cli import options
from dosadi_tui.cli.option_groups import takes
from sim.storage.start import Start


@takes("start", options.start_options)
def command(start: Start) -> None:
    """Check the settings and print them, in full, as TOML."""
    import tomli_w

    from sim.settings.scenario import to_table
    from sim.storage.opening import resolve

    scenario = resolve(start).scenario
    options.warn(scenario.warnings)
    sys.stdout.buffer.write(tomli_w.dumps(to_table(scenario)).encode())  # TOML is always UTF-8
