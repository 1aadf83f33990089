"""After a kill: an autosave that holds all that the run had confirmed, made from its journal."""

import contextlib
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import attrs

from sim.breakpoints import Breakpoint
from sim.commands import Entry, Lockdown
from sim.core.errors import DosadiError, InputError
from sim.core.files import real_path
from sim.live.housekeeping import is_in_use, is_run_folder, run_folders
from sim.live.journal_file import WrittenJournal
from sim.live.latch import clear_latch, read_latch
from sim.live.run_folder import audit_line, autosave_path, autosaves_in, last_autosave
from sim.overseeing import BUILT_IN_OVERSEERS, NOBODY
from sim.settings.answer_tables import read_answers
from sim.settings.scenario import Scenario, ScenarioLayer, new_scenario, read_entries, to_table
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.folders import saved_at_of, saves_folder
from sim.storage.limits import read_run_file
from sim.storage.opening import locate
from sim.storage.savefile import blamed, read_heading, read_save, write_save
from sim.storage.start import StartOptions
from sim.supervision import disk
from sim.supervision.audit import AuditLog
from sim.supervision.layout import LOG

_NUMBERS_LEFT_FREE = 10
"""The child of a killed worker may still be writing one of the next autosaves."""


def recover_killed(saves: Path) -> Iterator[str]:
    """Bring each killed run's autosaves up to its last command. Yields why one cannot be."""
    for journal in _left_behind(saves):
        last = last_autosave(journal.path.parent)
        if _is_later(last, journal) and not (journal.latch and read_latch(journal.latch)):
            continue  # As for nearly all, and this has cost one short read.
        try:
            _recover(journal)
        except DosadiError as error:
            yield f"Passing over the last commands of a run that was killed. {error}"


def up_to_date(start: StartOptions) -> StartOptions:
    """`start`, with what the journal adds if it names an autosave.

    That is the run's built-in overseer and, for the last autosave of a killed run, its commands.
    """
    path = real_path(locate(start.source, saves_folder(start.saves)))
    folder = path.parent
    if not (path in autosaves_in(folder).values() and (known := WrittenJournal.read(folder))):
        return start
    if start.overseer is None and (name := known.lines[0].get("overseer")) in BUILT_IN_OVERSEERS:
        start = attrs.evolve(start, overseer=None if name == NOBODY else name)
    if path == last_autosave(folder) and _is_sound(path):
        for journal in _left_behind(folder.parent):
            if journal.path.parent == folder and (last := _recover(journal)) != path:
                return attrs.evolve(start, source=str(last))
    return start


def recover_run(folder: Path) -> Path | None:
    """The last autosave of the worker that logged in `folder`, in whichever folder it died."""
    if (known := WrittenJournal.read(folder)) is None:
        return last_autosave(folder)
    own = [each for each in _left_behind(folder.parent) if each.latch == known.latch]
    return _recover(own[-1] if own else known)


def retire_journal(folder: Path) -> None:
    """Call it before an autosave is taken from `folder`, or the journal would bring that back."""
    if is_run_folder(folder) and not is_in_use(folder):
        with contextlib.suppress(DosadiError):
            recover_run(folder)
            if journal := WrittenJournal.read(folder):
                _recover(attrs.evolve(journal, latch=None))
                disk.discard(journal.path)


def _left_behind(saves: Path) -> list[WrittenJournal]:
    """Those of workers that have ended, the oldest first. A worker's latch goes with its last."""
    journals = list(filter(None, map(WrittenJournal.read, run_folders(saves))))
    live = {each.latch or each.path for each in journals if is_in_use(each.path.parent)}
    dead = [each for each in journals if (each.latch or each.path) not in live]
    dead.sort(key=lambda journal: journal.at)
    last = {each.latch: each for each in dead}
    return [each if last[each.latch] is each else attrs.evolve(each, latch=None) for each in dead]


def _recover(journal: WrittenJournal) -> Path:
    """Raises `InputError` if the journal is damaged, and `StorageError`."""
    folder, throw = journal.path.parent, journal.latch and read_latch(journal.latch)
    last = next(filter(_is_sound, autosaves_in(folder).values()), None)
    if last and _is_later(last, journal):
        if not throw:
            return last
        run = Simulation.load(last)
    else:
        with blamed(journal.path):
            run = _replay(journal)
    run.saved_at = max(run.saved_at, journal.at) + timedelta(milliseconds=1)
    if throw:
        log, by = AuditLog(folder / LOG), throw.by
        run.attach(lambda record: (line := audit_line(record, by)) and log.append(line), past=False)
        run.apply(Lockdown(True, throw.reason, throw.hours), by)
        run.date_next_save()
    path = autosave_path(folder, max(autosaves_in(folder), default=0) + _NUMBERS_LEFT_FREE)
    write_save(path, run.capture())
    if journal.latch:
        clear_latch(journal.latch)
    return path


def _is_later(save: Path | None, journal: WrittenJournal) -> bool:
    return bool(save and (saved_at_of(save) or journal.at) > journal.at)


def _is_sound(save: Path) -> bool:
    try:
        read_heading(save, read_run_file(save))
    except InputError:
        return False
    return True


def _replay(journal: WrittenJournal) -> Simulation:
    first, last = journal.lines[0], journal.lines[-1]
    layer = ScenarioLayer.of(str(journal.path), first["scenario"])
    scenario = new_scenario([layer], first["scenario"]["model"])
    entries = read_entries(journal.all("journal"), "journal")
    saves = list(autosaves_in(journal.path.parent).values())
    saves += [Path(first["opened"])] if first["opened"] else []
    run = Simulation(_start_among(saves, scenario, entries, last["tick"]) or scenario)
    run.follow(entries, last["frontier"], read_answers(journal.all("answers")))
    run.advance(ticks=last["tick"] - run.tick)
    run.paused = last["paused"]
    run.truth_revealed, run.rewound = last["truth_revealed"], last["rewound"]
    run.breakpoints = [Breakpoint(*point) for point in last["breakpoints"]]
    for point in run.breakpoints:
        point.trips(run.world, ())  # What holds on arrival has not just become true.
    return run


def _start_among(
    saves: list[Path], scenario: Scenario, entries: tuple[Entry, ...], tick: int
) -> Capture | None:
    """The first that lies on the run's way to `tick`, and so spares a replay from the seed."""
    for path in saves:
        with contextlib.suppress(InputError):
            save = read_save(path)
            done, ahead = entries[: save.applied], entries[save.applied :]
            if (
                to_table(save.scenario) == to_table(scenario)
                and save.journal[: save.applied] == done
                and save.tick <= (ahead[0].tick if ahead else tick)
                and save.tick <= tick
            ):
                return attrs.evolve(save, answers=())
    return None
