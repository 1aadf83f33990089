"""`dosadi ps`: this user's live runs."""

import json
from concurrent.futures import ThreadPoolExecutor

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.cli.tables import print_table
from dosadi_tui.client import runs
from dosadi_tui.protocol import registry
from dosadi_tui.protocol.lifecycle import RunStatus
from dosadi_tui.protocol.registry import RegistryEntry
from dosadi_tui.protocol.wire import RunEndedError
from sim.core.errors import DosadiError

_PATIENCE_SECONDS = 3.0


def command(as_json: options.Json = False) -> None:
    """List your live runs, however they were started."""
    entries = registry.live_runs()
    with ThreadPoolExecutor() as pool:
        found = [each for each in pool.map(_look_at, entries) if each]
    if as_json:
        print(json.dumps([_record(*each) for each in found], indent=2))
    elif found:
        head = ["Name", "PID", "Scenario", "Day", "State", "Attached"]
        print_table([head, *(_row(*each) for each in found)], "<><><<")
    else:
        tell("No run is live. Start one with: dosadi start")


def _look_at(entry: RegistryEntry) -> tuple[RegistryEntry, RunStatus | None] | None:
    """Its status is None if it does not answer. A run that has just ended is left out."""
    try:
        connection, status = runs.join(entry, patience=_PATIENCE_SECONDS)
    except RunEndedError:
        return None
    except DosadiError:
        return entry, None
    connection.close()
    return entry, status


def _record(entry: RegistryEntry, status: RunStatus | None) -> dict[str, object]:
    return {
        "name": entry.name,
        "pid": entry.pid,
        "scenario": entry.scenario,
        "day": status and status.day,
        "paused": status and status.paused,
        "lockdown": status and status.lockdown.on,
    }


def _row(entry: RegistryEntry, status: RunStatus | None) -> list[str]:
    known = [entry.name, str(entry.pid), entry.scenario]
    if status is None:
        return [*known, "-", "not answering", ""]
    state = ["paused" if status.paused else "running"]
    if status.failed:
        state.append("your code failed")
    if status.lockdown.on:
        state.append("LOCKDOWN")
    return [*known, f"{status.day:,}", ", ".join(state), ", ".join(status.screens)]
