"""The header's sentence: whether the colony is well, and what the council is doing about it."""

from collections.abc import Sequence

from dosadi_tui.protocol.frames import LatestVote, StaffRow
from dosadi_tui.text.grades import GAUGE
from dosadi_tui.text.spans import Line, Span, join
from dosadi_tui.worker.frames.council import governor
from dosadi_tui.worker.frames.surge import evidence_in
from dosadi_tui.worker.wording import event_text
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.text import plural
from sim.events import WorkersMoved
from sim.views import HOLD, MEETING_HOUR, Choice, RunView

_NAMED_AT_MOST = 2


def headline(view: RunView, staffing: Sequence[StaffRow], vote: LatestVote | None) -> Line:
    if view.lockdown:
        return join([Span("■ Everything is halted", "bad strong"), "needs and backlog build up"])
    return join([_colony(view, staffing), _council(view, vote)])


def _colony(view: RunView, staffing: Sequence[StaffRow]) -> Span:
    limit = view.settings.reports.flag_above
    strained = [row.label for row in staffing if (row.strain or 0) > limit]
    queuing = [row.label for row in staffing if (row.queue or 0) > limit]
    behind = [row.label for row in staffing if row.level < GAUGE.bad]
    if quarantined := [row.label for row in staffing if row.quarantined]:
        return Span(f"≡ {_named(quarantined)} in quarantine", "warn strong")
    if coming := [stop.work_type.label for stop in view.stops if stop.on and stop.work_type]:
        return Span(f"≡ {_named(coming)} about to be quarantined", "warn strong")
    if (evidence := evidence_in(view)).calls_for_answer:
        surge = evidence.again or "Surge: something may be spreading"
        found = surge if view.outlook.surging else "Work was found spoilt"
        return Span(f"▲ {found}", "bad strong")
    if strained:
        return Span(f"▲ {_named(strained)} strained", "bad strong")
    if queuing:
        return Span(f"▲ {_named(queuing)} keeping people waiting", "warn strong")
    if behind:
        return Span(f"▲ {_named(behind)} far behind", "bad strong")
    if shocks := [shock for shock in view.shocks if shock.load > 1]:
        return Span(f"· {shocks[-1].title} in {shocks[-1].work_type.label}", "warn strong")
    return Span("✓ The colony is well", "good strong")


def _named(labels: list[str]) -> str:
    if len(labels) > _NAMED_AT_MOST:
        return f"{len(labels)} kinds of work are"
    return f"{' and '.join(labels)} {'are' if labels[1:] else 'is'}"


def _council(view: RunView, vote: LatestVote | None) -> str:
    if not view.settings.council.enabled:
        return "the council is switched off"
    for task in view.tasks.values():
        holder = view.councillors.get(task.councillor_id)
        waits = task.held or task.id in view.halted
        if holder and task.under_way and not waits and task.choice is not Choice.HOLD:
            verb = "finding" if task.choice is Choice.RAISE else "releasing"
            way = "for" if task.choice is Choice.RAISE else "from"
            workers = plural(task.wanted, "worker")
            return f"{holder.name} is {verb} {workers} {way} {task.work_type.label}"
    if any(work.stranded for work in view.work.values()):
        return "the council has nobody to spare"
    since = view.tick - TICKS_PER_DAY
    if moves := view.records.since(since, WorkersMoved):
        return event_text(view, moves[-1])
    if other := governor(view):
        return f"{other} governs"
    if vote and vote.tick > since:
        if vote.outcome == "no quorum":
            return "the council has no quorum"
        motion = vote.options[0].label
        return "the council votes to hold" if motion == HOLD else f"the council votes: {motion}"
    if view.tick % TICKS_PER_DAY < MEETING_HOUR * TICKS_PER_HOUR:
        return f"the council meets at {MEETING_HOUR:02}:00"
    if not view.settings.staffing.use_reports:
        return "the council goes by its gauges alone"
    return "the council leaves staffing as it is"
