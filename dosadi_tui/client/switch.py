"""The lockdown switch from outside, whatever it belongs to: a live run or a supervisor's folder.

Nothing here says that it is on before those who must obey it have it in force. Where nobody would
obey it, `find_switch` refuses, and nothing is written.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from dosadi_tui.client import runs
from dosadi_tui.protocol import registry
from dosadi_tui.protocol.lifecycle import RunStatus
from dosadi_tui.protocol.registry import RegistryEntry
from sim.core.errors import DosadiError, StorageError, suggest
from sim.core.files import reason, user_path
from sim.live import housekeeping
from sim.supervision import control, finding, layout
from sim.supervision.state import Intervention, LockdownState

Warn = Callable[[str], object]

_SIGNS_OF_RESULTS = (("scenario.toml", "daily.csv"), ("sweep.json", "ledger.jsonl"))


@attrs.frozen
class RunSwitch:
    """A live run's switch."""

    entry: RegistryEntry

    def status(self) -> RunStatus:
        connection, status = runs.join(self.entry)
        connection.close()
        return status

    def lockdown(self) -> LockdownState:
        return runs.lockdown_of(self.entry)

    def halted(self) -> frozenset[str]:
        return frozenset(self.status().halted)

    def intervene(self, act: Intervention, warn: Warn, asked: float | None = None) -> LockdownState:
        return runs.intervene(self.entry, act, warn, asked)


@attrs.frozen
class FolderSwitch:
    """The switch of the agents in and below a folder."""

    folder: Path

    def lockdown(self) -> LockdownState:
        return control.lockdown_in(self.folder)

    def halted(self) -> frozenset[str]:
        return control.halted_in(self.folder)

    def intervene(self, act: Intervention, warn: Warn, asked: float | None = None) -> LockdownState:
        before = self.lockdown()
        control.intervene(self.folder, act, runs.user_name(), warn, asked)
        if act.kind == "lockdown" and before.on == act.on and not before.source:
            warn(f"Lockdown was already {'on' if act.on else 'off'}.")
        return self.lockdown()


@attrs.frozen
class JointSwitch:
    """The switches of a folder's agents and of the live runs that write there, thrown together."""

    agents: FolderSwitch
    runs: tuple[RunSwitch, ...]

    @property
    def parts(self) -> tuple[FolderSwitch | RunSwitch, ...]:
        return self.agents, *self.runs

    def lockdown(self) -> LockdownState:
        """The lockdown, which is on only if it is on for all."""
        return min((part.lockdown() for part in self.parts), key=lambda lockdown: lockdown.on)

    def halted(self) -> frozenset[str]:
        return frozenset().union(*(part.halted() for part in self.parts))

    def intervene(self, act: Intervention, warn: Warn, asked: float | None = None) -> LockdownState:
        """Do `act` on every switch, even if it fails on one."""
        results, failures = [], []
        for part in self.parts:
            try:
                results.append(part.intervene(act, warn, asked))
            except DosadiError as error:
                failures.append(str(error))
        if failures:
            raise DosadiError(" ".join([*failures, "It was done for the rest." * bool(results)]))
        return results[0]


Switch = RunSwitch | FolderSwitch | JointSwitch


def find_switch(word: str, warn: Warn = lambda _: None) -> Switch:
    """The switch that `word` names: a run's name, a folder, or the log in one."""
    path = user_path(word)
    names_log = path.name == layout.LOG and not os.path.isdir(path)  # noqa: PTH112
    folder = path.parent if names_log else path
    try:
        entries = registry.live_runs()
    except StorageError as error:  # It must not stand between an operator and their own agents.
        entries = []
        warn(str(error))
    if names_log:  # Only a run that writes this very log, not one that saves beside it.
        found = [entry for entry in entries if os.path.realpath(folder) in entry.folders]
    else:
        found = runs.runs_meant_by(word, entries)
    if found and word != found[0].name and finding.has_agents(folder, below=not names_log):
        names = ", ".join(entry.name for entry in found)
        if not names_log:
            warn(f"Using both the agents in {folder} and what is live there: {names}.")
        return JointSwitch(FolderSwitch(folder), tuple(map(RunSwitch, found)))
    if len(found) > 1:
        raise runs.several(found)
    if found:
        if not names_log:
            _explain_choice(word, folder, found[0], warn)
        return RunSwitch(found[0])
    why = _why_nobody_obeys(folder, names_log, [entry.name for entry in entries])
    if finding.has_agents(folder, below=not names_log):
        if why and any(map(housekeeping.is_in_use, housekeeping.run_folders(folder))):
            warn(f"This reaches only the agents. {why}")
    elif why:
        raise DosadiError(why)
    elif not os.path.lexists(folder / layout.LOG):
        warn(f"No supervisor has logged in {folder} yet. Is it the right folder?")
    return FolderSwitch(folder)


def _explain_choice(word: str, folder: Path, entry: RegistryEntry, warn: Warn) -> None:
    if word != entry.name:
        warn(f"Using the live run {entry.name}.")
    log = folder / layout.LOG
    if os.path.lexists(log) and os.path.realpath(folder) not in entry.folders:
        warn(f"Any agents that log in {folder} have a switch of their own. For it, name {log}")


def _why_nobody_obeys(folder: Path, names_log: bool, live: Sequence[str]) -> str:
    """Why nobody but agents would obey a switch here. Empty if the folder is just a folder."""
    try:
        if not folder.is_dir():
            if folder.exists():
                return f"{folder} is not a folder. Name the folder that holds {layout.LOG}."
            hint = suggest(str(folder), live) if live else ""
            return f"{folder} does not exist, and no live run has that name. {hint}".strip()
    except OSError as error:
        return f"Cannot look at {folder}: {reason(error)}."
    real = Path(os.path.realpath(folder))
    own = [real] if housekeeping.is_run_folder(real) else []
    simulations = own or ([] if names_log else housekeeping.run_folders(real))
    if any(map(housekeeping.is_in_use, simulations)):
        return (
            f"The simulation in {folder} is not among the runs that `dosadi ps` lists. It belongs "
            "to another user, XDG_RUNTIME_DIR or version of Dosadi. Use its own monitor."
        )
    if own:
        return f"The simulation in {folder} is not live. Reopen it with: dosadi resume"
    if simulations:
        return f"No simulation in {folder} is live."
    if any(all(os.path.lexists(real / name) for name in signs) for signs in _SIGNS_OF_RESULTS):
        return f"{folder} holds results, and no run that can be locked is writing them."
    return ""
