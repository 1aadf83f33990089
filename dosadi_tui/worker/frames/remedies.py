"""What can be done about a trouble: the commands that `a` offers on an alert. None is advice."""

from collections.abc import Iterable, Iterator
from itertools import islice

from dosadi_tui.protocol.frames import Remedy
from dosadi_tui.worker.frames.surge import SurgeEvidence, price_of_stop
from sim import commands
from sim.core.clock import ago
from sim.views import WORK_TYPES, CouncillorView, RunView, Stoppage, WorkType

_CREWS_OFFERED = 3


def for_surge(view: RunView, evidence: SurgeEvidence) -> list[Remedy]:
    """Inspections, and a stop of each kind. The work that most comes from is listed first."""
    inspections = islice(_inspections(view, evidence), _CREWS_OFFERED)
    works = [work for work in WORK_TYPES if view.has_audits]
    works.sort(key=lambda work: work is not evidence.source)
    stops = [*works[:1], None, *works[1:]] if evidence.source else [None, *works]
    return [*inspections, *(_timed_stop(view, work) for work in stops if not view.stop_on(work))]


def _inspections(view: RunView, evidence: SurgeEvidence) -> Iterator[Remedy]:
    """The crews that have handed it on, each with when. Those with a finding come last."""
    if not view.activity.checks_left:
        return
    handed_on = {each.giver: each.tick for each in evidence.unanswered}
    checked = {each.crew: each for each in reversed(evidence.checks)}
    for crew in sorted(evidence.givers, key=checked.__contains__):
        check = checked.get(crew)
        if not view.crew(crew.id) or (check and check.spoilt is None):
            continue
        label, why = f"Inspect {crew.label}", f"handed it on {ago(handed_on[crew], view.tick)}"
        if check:
            verdict = "spoilt" if check.spoilt else "sound"
            label, why = f"{label} again", f"looked {verdict} {ago(check.tick, view.tick)}"
        yield Remedy(commands.Inspect(crew.id), label, why)


def _timed_stop(view: RunView, work: WorkType | None) -> Remedy:
    price = price_of_stop(view, work)
    if work:
        quarantine = commands.Quarantine(work.value, hours=price.hours)
        return Remedy(quarantine, f"Quarantine {work.label} for a time…", str(price))
    return Remedy(commands.Lockdown(hours=price.hours), "Lock down for a time…", str(price))


def for_stop(view: RunView, stop: Stoppage) -> list[Remedy]:
    """Lifting it, and putting its end off. A lockdown can also be given its reason."""
    work, name = stop.work_type, stop.name

    def command(on: bool, hours: float | None = None) -> commands.Command:
        if work:
            return commands.Quarantine(work.value, on, hours=hours)
        return commands.Lockdown(on, hours=hours)

    remedies = []
    if not work:
        label = "Change the lockdown's reason…" if stop.reason else "Give the lockdown a reason…"
        remedies.append(Remedy(commands.Explain(stop.reason), label, stop.reason))
    if stop.until:
        longer = command(True, view.usual_stop_hours(lockdown=not work))
        remedies.append(Remedy(longer, f"Prolong {name}…"))
        remedies.append(Remedy(command(True), f"Keep {name} on", "cancels its countdown"))
    return [*remedies, Remedy(command(False), f"Lift {name}…", "asks first")]


def for_shortage(view: RunView, works: Iterable[WorkType]) -> list[Remedy]:
    """Lifting what stops those kinds of work, or else setting their staff by hand."""
    remedies = []
    for work in works:
        state = view.work[work]
        if stop := view.stop_on(None) or view.stop_on(work):
            remedies.append(for_stop(view, stop)[-1])
            continue
        pin = commands.Pin(work.value, max(1, state.target))
        remedies.append(Remedy(pin, f"Pin the staff of {work.label}…", f"it has {state.staff:,}"))
        if state.pinned:
            label = f"Give {work.label} back to the council"
            remedies.append(Remedy(commands.Release(work.value), label))
    return list(dict.fromkeys(remedies))


def for_councillor(member: CouncillorView) -> list[Remedy]:
    name, who = member.name, member.id
    state = f"happiness {member.happiness:.0f}, performance {member.performance:.0%}"
    vacation = Remedy(commands.Vacation(who), f"Send {name} away to recover")
    return [
        Remedy(commands.Praise(who), f"Praise {name}", state),
        Remedy(commands.Bonus(who), f"Give {name} a bonus"),
        *([] if member.away_days else [vacation]),
        Remedy(commands.Fire(who), f"Fire {name}…", "asks first"),
    ]


def for_halt(view: RunView, target: str, name: str) -> list[Remedy]:
    """Halting a task or a councillor, or resuming one that is halted."""
    if target in view.halted:
        return [Remedy(commands.Resume(target), f"Resume {name}…", "asks first")]
    return [Remedy(commands.Halt(target), f"Halt {name}", "frees its workers")]
