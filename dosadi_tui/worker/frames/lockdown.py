"""The Lockdown pane: the switch, any quarantines, and what there is to go by in deciding."""

from itertools import takewhile

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.worker.wording import and_list, councillor_name, duration
from sim import commands
from sim.colony.reports import crews_due
from sim.core.clock import TICKS_PER_HOUR, when
from sim.core.text import plural
from sim.events import SurgeEnded
from sim.governance.oversight.outlook import Outlook, outlook_of, rounds_of
from sim.simulation import Simulation

_ONE_SOURCE_FROM = 2 / 3
"""Of the delegations. The rest may be the council's own, everyday orders."""


def lockdown(simulation: Simulation) -> LockdownRow:
    world, state = simulation.world, simulation.world.office.state
    outlook, quarantines = outlook_of(world.office), state.oversight.quarantined_since
    starts = [*quarantines.values(), *([state.locked_since or 0] if world.lockdown else [])]
    by = reason = ""
    if (entry := simulation.lockdown_entry()) and isinstance(entry.command, commands.Lockdown):
        by, reason = entry.by, entry.command.reason
    return LockdownRow(
        active=world.lockdown,
        since=when(state.locked_since or 0) if world.lockdown else "",
        by=by,
        reason=reason,
        held=_held(simulation) if world.lockdown else (),
        quarantined=and_list([work.label for work in quarantines]),
        cost=f"{_worker_days(outlook.lockdown_cost)} undone each day",
        surging=outlook.surging,
        outlook=_while_stopped(simulation, outlook, max(starts))
        if starts
        else _while_working(simulation, outlook),
    )


def _held(simulation: Simulation) -> tuple[str, ...]:
    world = simulation.world
    office, colony = world.office.state, world.colony.state
    counts = {
        "worker": sum(department.staff for department in colony.departments),
        "task": len(office.tasks),
        "report": len(crews_due(colony.crews, world.tick, world.settings.reports)),
    }
    held = [plural(count, noun) for noun, count in counts.items() if count]
    return (*held, "votes") if office.meeting_held_up else tuple(held)


def _while_working(simulation: Simulation, outlook: Outlook) -> Line:
    if outlook.surging:
        surge = _surge("▲ Surge", simulation, outlook)
        if outlook.source is None or outlook.source_share < _ONE_SOURCE_FROM:
            return line(surge)
        cost = _worker_days(outlook.daily_work[outlook.source])
        return join([surge, f"its quarantine leaves {cost} undone each day"])
    if outlook.looping:
        task, *others = outlook.looping
        more = f"and {len(others):,} more" if others else ""
        whose = f"{councillor_name(simulation, task.councillor_id)}'s {task.title}"
        return join([f"Looping: {whose}, round {rounds_of(task):,}", more, "the caps bound that"])
    return line(Span("Nothing is surging or looping.", "dim"))


def _while_stopped(simulation: Simulation, outlook: Outlook, since: int) -> Line:
    alerts = takewhile(lambda event: event.tick >= since, reversed(simulation.history.alerts))
    if outlook.surging:
        surge = _surge("▲ The surge goes on", simulation, outlook)
    elif any(isinstance(event, SurgeEnded) for event in alerts):
        surge = Span("✓ The surge has died down", "good strong")
    else:
        return join(["There is no surge", f"stopped for {duration(simulation.tick - since)}"])
    hours = (simulation.tick - since) // TICKS_PER_HOUR
    needed = simulation.settings.contagion.forget_hours
    if hours < needed:
        return join([surge, f"idle {hours} of {needed} h until crews forget"])
    return join([surge, "idle crews have had time to forget"])


def _surge(heading: str, simulation: Simulation, outlook: Outlook) -> Span:
    hours = simulation.settings.surge.window_hours
    source = f", {outlook.source_share:.0%} from {outlook.source.label}" if outlook.source else ""
    return Span(
        f"{heading}: {outlook.delegations:,} handed on in {hours:g} h{source}", "bad strong"
    )


def _worker_days(count: float) -> str:
    return plural(round(count), "worker-day")
