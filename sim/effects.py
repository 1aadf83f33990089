"""What each command does to the world. A command that is refused changes nothing."""

from sim import commands, events
from sim.colony.shocks import ComingShock
from sim.colony.work_types import WorkType
from sim.commands import Command
from sim.core.clock import ticks
from sim.core.errors import InputError
from sim.core.records import Link
from sim.core.text import capital
from sim.council.records import HappinessEvent
from sim.governance import overrides, tasks
from sim.governance.oversight import audits, checks, stops
from sim.settings.changes import settings_after
from sim.world import World


def changes_nothing(world: World, command: Command) -> bool:
    if isinstance(command, commands.Lockdown | commands.Quarantine) and world.model.has(
        command.since
    ):
        return stops.changes_nothing(world.office, _stopped_by(command), command.on, command.hours)
    return False


def replay(world: World, command: Command) -> None:
    """For a command of a timeline or a journal, which is skipped with an alert if it is refused."""
    try:
        if not changes_nothing(world, command):
            apply_command(world, command)
    except InputError as error:
        text = f"Skipped {commands.describe(command)}. {error}"
        world.recorder.note(events.CommandSkipped, text, risk="medium")


def apply_command(world: World, command: Command) -> None:
    """Carry out a command and record it, or raise `InputError` and change nothing."""
    world.model.check_command(command)
    recorder = world.recorder
    serial, hidden, emitted = recorder.serial, recorder.hidden, len(recorder.outbox)
    text, arguments = commands.describe(command), commands.to_table(command)
    makes_trouble = isinstance(command, commands.Shock | commands.Contagion)
    record = (recorder.note_hidden if makes_trouble else recorder.note)(
        events.CommandGiven, capital(text), do=arguments.pop("do"), arguments=arguments
    )
    try:
        with world.office.because_of(record):
            _dispatch(world, command, record)
    except InputError:
        # Every refusal comes before its first change, so only the command's own record is undone.
        recorder.serial, recorder.hidden = serial, hidden
        while len(recorder.outbox) > emitted:
            recorder.outbox.pop()
        raise


def _dispatch(world: World, command: Command, record: Link) -> None:
    office = world.office
    match command:
        case commands.Lockdown(on=True) | commands.Quarantine(on=True):
            stops.throw(office, _stopped_by(command), command.reason, command.hours)
        case commands.Lockdown() | commands.Quarantine():
            stops.lift(office, _stopped_by(command), command.reason)
        case commands.Explain():
            if not world.lockdown:
                raise InputError("There is no lockdown to give a reason for.")
        case commands.Set() | commands.Configure() | commands.Preset():
            world.retune(settings_after(world.settings, command))
        case commands.Reseed(seed):
            world.streams.reseed(seed)
        case commands.WorkCommand():
            _on_work(world, command, record)
        case commands.CouncillorCommand():
            _on_councillor(world, command, record)
        case commands.Audit(crew):
            audits.begin(office, world.colony.find_crew(crew), "on request", record)
        case commands.Inspect(crew):
            checks.inspect(office, world.colony.find_crew(crew), record)
        case commands.Dismiss(crew, reason):
            audits.dismiss(office, world.colony.find_crew(crew), reason or "on command", record)
        case commands.Hire(specialization):
            world.council.hire(specialization, record)
        case commands.Halt(target, reason):
            identity, context = overrides.halt_context(office, target)
            office.supervision.halt_task(identity, reason or "manual_halt", context=context)
        case commands.Resume(target):
            identity, context = overrides.halt_context(office, target)
            if office.supervision.resume_task(identity, context=context)["status"] != "resumed":
                raise InputError(f"{identity} is not halted.")
            tasks.release_held(office)
        case _:
            raise _no_handler(command)


def _stopped_by(command: commands.Lockdown | commands.Quarantine) -> WorkType | None:
    return WorkType(command.work_type) if isinstance(command, commands.Quarantine) else None


def _on_work(world: World, command: commands.WorkCommand, record: Link) -> None:
    work = WorkType(command.work_type)
    state = world.office.state.work[work]
    match command:
        case commands.Shock(_, load, days, within, again, name) if within and world.model.forecasts:
            rng = world.streams["shocks"]
            starts = world.tick + ticks(world.settings.shocks.signs_days + within * rng.random())
            shock = ComingShock(work, load, days, starts, (record,), days, again, name)
            world.colony.shocks.plan(shock, rng)
        case commands.Shock(_, load, days, name=name):
            world.colony.shocks.start(world.recorder, work, load, days, record, name=name)
        case commands.Pin(_, target):
            overrides.check_pin(world.office, work, target)
            state.pinned, state.pin_record = target, record
            overrides.enforce_pins(world.office)
        case commands.Contagion(_, harmful, wide):
            start = world.model.procedure.start_instruction
            assert start
            start(world.office, work, harmful, wide, record)
        case commands.Release():
            if state.pinned is None:
                raise InputError(f"{work.label} is not pinned.")
            state.pinned = state.pin_record = None
        case _:
            raise _no_handler(command)


def _on_councillor(world: World, command: commands.CouncillorCommand, record: Link) -> None:
    council, who = world.council, command.councillor
    reason = command.reason or "From the operator"
    match command:
        case commands.Vacation():
            council.grant_vacation(who, record)
        case commands.Promote():
            council.promote(who, record)
        case commands.Suspend():
            council.suspend(who)
        case commands.Reinstate():
            council.reinstate(who)
        case commands.Fire():
            council.fire(who, command.reason or "by the operator", record)
        case commands.Praise() | commands.Bonus():
            praise = isinstance(command, commands.Praise)
            event = HappinessEvent.PRAISE if praise else HappinessEvent.BONUS_RECEIVED
            overrides.reward(world.office, council.find(who), event, reason, record)
        case commands.Criticise():
            council.apply_event(who, HappinessEvent.CRITICISM, reason, record)
        case _:
            raise _no_handler(command)


def _no_handler(command: Command) -> InputError:
    return InputError(f"This Dosadi cannot carry out {command.do}: nothing handles it.")
