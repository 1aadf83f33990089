"""Joining a run, leaving it, and acting on it from outside."""

import time

from dosadi_tui.protocol.lifecycle import Detach, Hello, Intervene, RunStatus, Stop
from dosadi_tui.worker.client import Client, Later
from dosadi_tui.worker.handlers.saves import writes_finished
from dosadi_tui.worker.session import Session
from sim import commands
from sim.core.clock import when
from sim.core.errors import StorageError
from sim.live.forking import give_up_on_children
from sim.live.latch import LONGEST_REASON
from sim.supervision.state import LockdownState

_FORCED_STOP_SECONDS = 10
"""How long a forced stop waits for a save."""


def hello(client: Client, request: Hello) -> RunStatus:
    client.hello = request
    return _status(client.session)


def detach(client: Client, request: Detach) -> str:
    session = client.session
    if session.registration.problem:
        raise StorageError(f"Nothing could find this run again. {session.registration.problem}")
    client.owns_run, session.theme = False, request.theme or session.theme
    return session.registration.name


def intervene(client: Client, request: Intervene) -> RunStatus:
    act = request.act
    reason = act.reason[:LONGEST_REASON]
    match act.kind:
        case "lockdown":
            client.apply(commands.Lockdown(act.on, reason, act.hours), request.made)
            if reason and (stop := client.sim.view.stop_on(None)) and not stop.reason:
                client.apply(commands.Explain(reason))  # The second throw was not journalled.
        case "halt":
            client.apply(commands.Halt(act.target, reason), request.made)
        case "resume":
            client.apply(commands.Resume(act.target), request.made)
    return _status(client.session)


def stop(client: Client, request: Stop) -> Later[str]:
    session, run = client.session, client.run
    was_paused = session.pacer.paused
    run.cancel_rewind()
    session.pause()
    run.autosave()
    deadline = time.monotonic() + _FORCED_STOP_SECONDS
    for wait in writes_finished(client):
        if request.force and time.monotonic() > deadline:
            give_up_on_children()
        yield wait
    if run.autosave_problem and not (run.kept_in or request.force):
        session.pause(was_paused)
        raise StorageError(run.autosave_problem)
    session.ending = f"It was stopped by {client.name}."
    return str(run.kept_in or "")


def _status(session: Session) -> RunStatus:
    run, sim, folders = session.run, session.sim, session.run.log_folders
    lockdown = LockdownState()
    if stop := sim.view.stop_on(None):
        lifts = f"on {when(stop.until)}" if stop.until else ""
        lockdown = LockdownState(True, when(stop.since), stop.by, stop.reason, lifts=lifts)
    return RunStatus(
        session.registration.name,
        sim.scenario.name,
        sim.day,
        session.pacer.paused,
        lockdown,
        sim.view.halted,
        str(folders[-1]) if folders else "",
        tuple(session.screens.values()),
        session.theme,
        str(run.latch),
        run.folder.unrecorded if run.folder else "",
        session.failure is not None,
    )
