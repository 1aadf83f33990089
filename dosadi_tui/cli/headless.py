"""The course of `dosadi run`: check everything, run, and then keep whatever can be kept."""

import contextlib
import json
import math
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.overview import print_overview
from dosadi_tui.cli.progress import progress_bar
from dosadi_tui.cli.signals import Interruption, stop_on_signals
from dosadi_tui.cli.tables import print_table
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.server import Server
from dosadi_tui.worker.session import Session
from sim.breakpoints import Breakpoint
from sim.commands import Entry, describe, to_table
from sim.core.clock import TICKS_PER_DAY, when
from sim.core.errors import InputError, StorageError, quote
from sim.core.files import real_path
from sim.core.records import Record
from sim.events import Abstained, CommandSkipped
from sim.lab.export import FILES, Export
from sim.live.headless_run import HeadlessRun
from sim.live.recovery import up_to_date
from sim.live.rescue import rescue, save_somewhere
from sim.simulation import Simulation
from sim.storage.folders import saves_folder
from sim.storage.places import TakenError, check_save, store_save
from sim.storage.start import StartOptions

REPLAY_SLICE_SECONDS = 0.05
LONG_WAIT_SECONDS = 10


@attrs.frozen
class Job:
    start: StartOptions
    ticks: int | None
    """None: to the scenario's end, if one lies ahead, and else `usual_ticks`."""
    usual_ticks: int
    until: Sequence[str]
    as_json: bool
    save: Path | None
    out: Path | None
    overwrite: bool


def run_headless(job: Job) -> None:
    points = [Breakpoint.typed(condition) for condition in job.until]
    # Fixed now, since the current folder may be another by the end.
    saves, save = saves_folder(job.start.saves), job.save and job.save.absolute()
    run = Simulation.open(up_to_date(job.start))
    warn(filter(None, [*run.warnings, run.lost_overseer()]))
    run.attach(_warn_if_unheeded, replays=True)
    ticks = job.ticks
    if ticks is None:
        ticks = max(0, (run.ends_at or 0) - run.tick) or job.usual_ticks
    served = HeadlessRun(run, saves, run.tick + ticks, points)
    with stop_on_signals() as stop:
        export = _prepare(job, run, saves)
        if export:
            served.log_folders.append(export.folder)
        with _serving(served) as server, _owning_up_to_a_crash():
            caught_up = export is None or _catch_up(export, served, server, stop)
            ending = f"Interrupted while replaying the past. The run is at {when(run.tick)}."
            with export.following(run) if export and caught_up else contextlib.nullcontext():
                if caught_up:
                    ending = _advance(served, server, stop, export)
                server.unlist(_farewell(server))  # A later lockdown would miss the save.
            done, failures = _keep(job, run, save, saves, export)
        if run.minds.budget.used.calls:
            done.append(f"Language models: {run.minds.budget.used}")
        if failure := server.session.failure:
            kept = [] if job.save else _keep_unasked(run, served.saves)
            told = (text.removesuffix(".") + "." for text in (*kept, *done, *failures))
            raise failure.followed_by(" ".join(told))
        if stop.asked() and not (served.over or save or export or served.kept_in):
            done.append("It is not saved, since there was no --save.")
        for line in filter(None, (ending, *done)):
            tell(line)
        _print_results(run, served.outside_commands, job.as_json)
    if failures:
        raise StorageError(" ".join(failures))
    stop.exit_if_asked()


def _warn_if_unheeded(record: Record) -> None:
    """The user's own command or model had no effect, and no pane of alerts is there to say so."""
    if isinstance(record, CommandSkipped | Abstained):
        warn([f"{when(record.tick)}: {record.text}"])


def _prepare(job: Job, run: Simulation, saves: Path) -> Export | None:
    try:
        if job.save:
            check_save(job.save, job.overwrite)
        if job.save and job.out:
            out = real_path(job.out)
            if real_path(job.save) in (out, *out.parents, *(out / name for name in FILES)):
                raise InputError(f"--out needs the name {job.save}. Give --save another.")
        return Export(run.capture(), job.out, job.overwrite, saves) if job.out else None
    except TakenError as error:
        raise InputError(f"{error} Choose another place, or add --overwrite.") from None


@contextlib.contextmanager
def _serving(run: HeadlessRun) -> Iterator[Server]:
    """Listed like any live run, so that it can be attached, locked and stopped."""
    server = Server(Session(run, Pacer(math.inf, paused=False)))
    try:
        yield server
    finally:
        run.close()
        server.close(_farewell(server))


def _farewell(server: Server) -> str:
    session = server.session
    return f"The run {session.registration.name} has ended at {when(session.sim.tick)}."


@contextlib.contextmanager
def _owning_up_to_a_crash() -> Iterator[None]:
    try:
        yield
    except Exception:
        tell("The run has failed in mid-step. Its state is in doubt, so it is not saved.")
        raise


def _catch_up(export: Export, run: HeadlessRun, server: Server, stop: Interruption) -> bool:
    """The run waits for its export, and meanwhile it can be locked and stopped."""
    run.held = True
    with progress_bar("Replaying", run.sim.tick / TICKS_PER_DAY, "days") as show:
        while not export.catch_up(REPLAY_SLICE_SECONDS):
            server.turn(wait=False)
            if server.session.ending:
                stop.signal = signal.SIGTERM
            if stop.asked():
                return False
            show(export.tick / TICKS_PER_DAY)
    run.held = False
    warn(filter(None, [export.warning]))
    return True


def _advance(
    run: HeadlessRun, server: Server, stop: Interruption, export: Export | None = None
) -> str:
    """Returns why it ended, unless that was simply the last day."""
    sim, session = run.sim, server.session
    if tripped := sim.check(run.until):
        return f"{quote(tripped.condition)} is met already, at {when(sim.tick)}."
    first, told, wait_explained = sim.tick, 0, False
    with progress_bar("Running", (run.end - first) / TICKS_PER_DAY, "days") as show:
        while not run.over:
            if stop.asked():
                return f"Interrupted at {when(sim.tick)}."
            server.turn()
            if run.over:  # No further turn would bring the last slice's notices.
                session.catch_up()
            if session.failure:
                return ""
            waiting = session.waiting
            if waiting and waiting.seconds >= LONG_WAIT_SECONDS and not wait_explained:
                tell(f"Waiting for {waiting.whom}. Ctrl+c ends the run.")
                wait_explained = True
            if told != session.notices_made:
                warn(notice.text for notice in session.notices_after(told, reader=run))
                told = session.notices_made
            if session.ending:
                stop.signal = signal.SIGTERM
                return f"{session.ending} It is at {when(sim.tick)}."
            if export and export.failure:
                warn([f"{export.failure} The run goes on without its export."])
                export = None
            show((sim.tick - first) / TICKS_PER_DAY)
    if run.met:
        return f"{quote(run.met.condition)} was met at {when(sim.tick)}."
    wanted = " or ".join(quote(point.condition) for point in run.until)
    return f"{wanted} was not met by {when(sim.tick)}." if run.until else ""


def _print_results(run: Simulation, outside: Sequence[Entry], as_json: bool) -> None:
    if as_json:
        given = [{"tick": each.tick, "by": each.by, **to_table(each.command)} for each in outside]
        print(json.dumps({**run.summary(), **({"outside_commands": given} if given else {})}))
        return
    print_overview(run)
    if outside:
        print("\nCommands from outside")
        print_table([[f"  {when(e.tick)}", describe(e.command), e.by] for e in outside], "<<<")


def _keep(
    job: Job, run: Simulation, save: Path | None, saves: Path, export: Export | None
) -> tuple[list[str], list[str]]:
    """What was written, and what could not be. One failure stops nothing else."""
    done, failures = [], []
    if save:
        try:
            run.date_next_save()
            done += [f"Saved as {job.save}", store_save(save, run.capture(), saves)]
        except StorageError as error:
            failures.append(f"{error} {rescue(run, saves)}")
    if export:
        try:
            export.finish()
            done += [f"The records up to {when(export.tick)} are in {job.out}", export.replaced]
        except StorageError as error:
            failures.append(f"The export is cut short. {error}")
    return list(filter(None, done)), failures


def _keep_unasked(run: Simulation, saves: Path) -> list[str]:
    """The answers so far may have been paid for, so a run that a mind has stopped is saved."""
    if not (run.day or run.answers.recorded or run.minds.budget.used.calls):
        return []
    path = save_somewhere(run, saves)
    return [f"Saved as {path}" if path else "The run could not be saved"]
