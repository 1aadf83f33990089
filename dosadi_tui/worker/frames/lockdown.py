"""The Lockdown pane: the switch, any quarantines, and what there is to go by in deciding."""

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.grades import GAUGE
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.worker.frames import remedies
from dosadi_tui.worker.frames.surge import SurgeEvidence, evidence_in, price_of_stop
from dosadi_tui.worker.wording import (
    and_list,
    duration,
    rounds_of,
    task_name,
    whole_hours,
    worker_days,
)
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, when
from sim.core.text import plural
from sim.events import CrewInspected, SurgeBegan, SurgeEnded
from sim.views import WORK_TYPES, RunView, Stoppage

_CAUGHT_UP_BELOW_HOURS = 2
"""Of a stop's backlog, in hours of the work that it stopped."""


def lockdown(view: RunView) -> LockdownRow:
    locked, evidence = view.stop_on(None), evidence_in(view)
    on = [stop for stop in view.stops if stop.on]
    quarantines = [stop for stop in on if stop.work_type]
    deciding = evidence.calls_for_answer
    on.sort(key=lambda stop: not stop.work_type)  # The lockdown, if there is one, comes last.
    answers = [remedy for stop in reversed(on) for remedy in remedies.for_stop(view, stop)]
    stops = [] if locked else remedies.for_surge(view, evidence)
    looping = [view.tasks[each] for each in view.outlook.looping if each not in view.halted]
    halts = [r for task in looping for r in remedies.for_halt(view, task.id, task_name(view, task))]
    return LockdownRow(
        active=view.lockdown,
        since=when(locked.since) if locked else "",
        by=locked.by if locked else "",
        reason=locked.reason if locked else "",
        held=held_by_lockdown(view) if locked else (),
        countdown=countdown(view, locked) if locked else "",
        quarantined=and_list([stop.work_type.label for stop in quarantines if stop.work_type]),
        quarantine_countdown=countdown(view, quarantines[-1]) if quarantines else "",
        cost=f"{worker_days(view.outlook.lockdown_cost)} undone each day",
        surging=deciding and view.outlook.surging,
        outlook=join(evidence.spread) if deciding else _outlook(view, on[-1] if on else None),
        findings=findings(view, evidence) if deciding else (),
        prices=prices(view, evidence) if deciding else (),
        remedies=tuple(stops + answers + halts if deciding else answers + halts + stops),
    )


def countdown(view: RunView, stop: Stoppage) -> str:
    """When a stop that is on comes into force or else lifts itself, if either lies ahead."""
    delay = view.activity.ticks_to_quarantine(stop.work_type) if stop.work_type else 0
    if delay and not (stop.until and stop.until <= view.tick + delay):
        return f"begins in {whole_hours(delay):,} h"
    return f"lifts in {whole_hours(stop.until - view.tick):,} h" if stop.until else ""


def held_by_lockdown(view: RunView) -> tuple[str, ...]:
    counts = {
        "worker": sum(work.staff for work in view.work.values()),
        "task": len(view.tasks),
        "report": view.reports_due(),
    }
    held = [plural(count, noun) for noun, count in counts.items() if count]
    return (*held, "votes") if view.meeting_held_up else tuple(held)


def findings(view: RunView, evidence: SurgeEvidence) -> Line:
    """What inspections have found. Empty in a model that has none."""
    if view.activity.checks_left is None:
        return ()
    words = {True: ("spoilt", "bad strong"), False: ("sound", "good"), None: ("under way", "dim")}
    found = [line(f"{each.crew.label} ", Span(*words[each.spoilt])) for each in evidence.checks]
    if found:
        return line("Checked: ", join(found, ", "))
    earlier = [each.tick for each in view.activity.checks() if not each.is_audit]
    text = "No crew checked"
    if earlier:
        text += " since the stop" if view.tick - max(earlier) < TICKS_PER_DAY else " in a day"
    return line(Span(text, "dim"))


def prices(view: RunView, evidence: SurgeEvidence) -> tuple[tuple[str, str], ...]:
    """Each answer and its price, always in the same order."""
    harm, checks, source = evidence.harm_a_day(), view.activity.checks_left, evidence.source
    listed = [("Wait a day", f"{harm:,.0f}+ worker-days if harmful" if harm else "free")]
    if checks is not None:
        left = f"{plural(checks, 'check')} left" if checks else "no check left today"
        listed.append(("Inspect", f"{view.settings.inspections.hours} h, {left}"))
    if source:
        listed.append((f"Quarantine {source.label}", str(price_of_stop(view, source))))
    return (*listed, ("Lockdown", str(price_of_stop(view, None))))


def cost_of(stop: Stoppage) -> str:
    """Such as `40 worker-days lost, 120 behind`. Empty if an older save did not count it."""
    if stop.lost is None:
        return ""
    behind = f", {stop.behind:,.0f} behind" if round(stop.behind) else ""
    return f"{worker_days(stop.lost)} lost{behind}"


def is_recovering(view: RunView, stop: Stoppage) -> bool:
    """Whether the backlog of a stop that is over still matters."""
    works = [stop.work_type] if stop.work_type else WORK_TYPES
    an_hour = sum([view.outlook.daily_work[work] for work in works]) / 24
    drained = any(view.work[work].level < GAUGE.warn for work in works)
    return stop.behind > an_hour * (0 if drained else _CAUGHT_UP_BELOW_HOURS)


def _outlook(view: RunView, stop: Stoppage | None) -> Line:
    if stop:
        return join([_progress(view, stop), Span(cost_of(stop), "dim") if stop.lost else ""])
    if looping := view.outlook.looping:
        task, more = view.tasks[looping[0]], f"and {len(looping) - 1:,} more" * bool(looping[1:])
        return join([f"Looping: {task_name(view, task)}", rounds_of(task), more])
    if view.stops and is_recovering(view, last := view.stops[-1]):
        return join([f"Catching up after {last.name}", Span(cost_of(last), "dim")])
    if view.outlook.surging:  # Its window still holds what was handed on before the stop.
        return line(Span("Nothing has been handed on since the stop.", "dim"))
    return line(Span("Nothing is surging or looping.", "dim"))


def _progress(view: RunView, stop: Stoppage) -> str:
    """How long it has lasted and, if it answers a surge, how long it usually has to."""
    lasted, usual = view.tick - stop.since, view.usual_stop_hours(lockdown=not stop.work_type)
    if stop.work_type and not view.work[stop.work_type].quarantined:
        return f"{stop.work_type.label} works on until its quarantine is in force"
    eve, signs = stop.since - TICKS_PER_DAY - 1, (SurgeBegan, SurgeEnded, CrewInspected)
    if not (view.outlook.surging or any(view.records.since(eve, sign) for sign in signs)):
        return f"Stopped for {duration(lasted)}, with no surge"
    if (hours := lasted // TICKS_PER_HOUR) < usual:
        return f"{hours} of the {usual} h that crews need to forget"
    return f"Stopped for {duration(lasted)}; crews forget within {usual} h"
