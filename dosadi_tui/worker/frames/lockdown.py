"""The Lockdown pane: the switch, any quarantines, and what there is to go by in deciding."""

from itertools import takewhile

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.worker.wording import and_list, councillor_name, duration
from sim import commands
from sim.core.clock import TICKS_PER_HOUR, when
from sim.core.text import plural
from sim.events import SurgeEnded
from sim.views import Outlook, RunView

_ONE_SOURCE_FROM = 2 / 3
"""Of the delegations. The rest may be the council's own, everyday orders."""


def lockdown(view: RunView, entry: commands.Entry | None) -> LockdownRow:
    """The state of the lockdown. `entry` is the command that began it, if there is one."""
    outlook, quarantines = view.outlook, view.quarantined_since
    starts = [*quarantines.values(), *([view.locked_since or 0] if view.lockdown else [])]
    by = reason = ""
    if entry and isinstance(entry.command, commands.Lockdown):
        by, reason = entry.by, entry.command.reason
    return LockdownRow(
        active=view.lockdown,
        since=when(view.locked_since or 0) if view.lockdown else "",
        by=by,
        reason=reason,
        held=_held(view) if view.lockdown else (),
        quarantined=and_list([work.label for work in quarantines]),
        cost=f"{_worker_days(outlook.lockdown_cost)} undone each day",
        surging=outlook.surging,
        outlook=_while_stopped(view, outlook, max(starts))
        if starts
        else _while_working(view, outlook),
    )


def _held(view: RunView) -> tuple[str, ...]:
    counts = {
        "worker": sum(work.staff for work in view.work.values()),
        "task": len(view.tasks),
        "report": view.reports_due(),
    }
    held = [plural(count, noun) for noun, count in counts.items() if count]
    return (*held, "votes") if view.meeting_held_up else tuple(held)


def _while_working(view: RunView, outlook: Outlook) -> Line:
    if outlook.surging:
        surge = _surge("▲ Surge", view, outlook)
        if outlook.source is None or outlook.source_share < _ONE_SOURCE_FROM:
            return line(surge)
        cost = _worker_days(outlook.daily_work[outlook.source])
        return join([surge, f"its quarantine leaves {cost} undone each day"])
    if outlook.looping:
        task, *others = (view.tasks[key] for key in outlook.looping)
        more = f"and {len(others):,} more" if others else ""
        whose = f"{councillor_name(view, task.councillor_id)}'s {task.title}"
        return join([f"Looping: {whose}, round {task.rounds:,}", more, "the caps bound that"])
    return line(Span("Nothing is surging or looping.", "dim"))


def _while_stopped(view: RunView, outlook: Outlook, since: int) -> Line:
    alerts = takewhile(lambda event: event.tick >= since, reversed(view.records.alerts))
    if outlook.surging:
        surge = _surge("▲ The surge goes on", view, outlook)
    elif any(isinstance(event, SurgeEnded) for event in alerts):
        surge = Span("✓ The surge has died down", "good strong")
    else:
        return join(["There is no surge", f"stopped for {duration(view.tick - since)}"])
    hours = (view.tick - since) // TICKS_PER_HOUR
    needed = view.settings.contagion.forget_hours
    if hours < needed:
        return join([surge, f"idle {hours} of {needed} h until crews forget"])
    return join([surge, "idle crews have had time to forget"])


def _surge(heading: str, view: RunView, outlook: Outlook) -> Span:
    hours = view.settings.surge.window_hours
    source = f", {outlook.source_share:.0%} from {outlook.source.label}" if outlook.source else ""
    return Span(
        f"{heading}: {outlook.delegations:,} handed on in {hours:g} h{source}", "bad strong"
    )


def _worker_days(count: float) -> str:
    return plural(round(count), "worker-day")
