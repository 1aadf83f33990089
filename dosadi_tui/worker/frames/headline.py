"""The header's sentence: whether the colony is well, and what the council is doing about it."""

from collections.abc import Sequence
from itertools import takewhile

from dosadi_tui.protocol.frames import LatestVote, StaffRow
from dosadi_tui.text.grades import GAUGE
from dosadi_tui.text.spans import Line, Span, join
from dosadi_tui.worker.frames.council import governor
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.text import plural
from sim.events import WorkersMoved
from sim.governance.judgement.state import HOLD
from sim.governance.meeting import MEETING_HOUR
from sim.governance.state import Choice
from sim.simulation import Simulation

_NAMED_AT_MOST = 2


def headline(simulation: Simulation, staffing: Sequence[StaffRow], vote: LatestVote | None) -> Line:
    if simulation.world.lockdown:
        return join([Span("■ Everything is halted", "bad strong"), "needs and backlog build up"])
    return join([_colony(simulation, staffing), _council(simulation, vote)])


def _colony(simulation: Simulation, staffing: Sequence[StaffRow]) -> Span:
    world = simulation.world
    limit = world.settings.reports.flag_above
    strained = [row.label for row in staffing if max(row.strain or 0, row.queue or 0) > limit]
    behind = [row.label for row in staffing if row.level < GAUGE.bad]
    if quarantined := [row.label for row in staffing if row.quarantined]:
        return Span(f"■ {_named(quarantined)} in quarantine", "warn strong")
    if world.office.state.oversight.surging:
        return Span("▲ Surge: something may be spreading", "bad strong")
    if strained:
        return Span(f"▲ {_named(strained)} strained", "bad strong")
    if behind:
        return Span(f"▲ {_named(behind)} far behind", "bad strong")
    if shocks := [shock for shock in world.colony.shocks.active if shock.load > 1]:
        work = shocks[-1].work_type
        return Span(f"· {work.trouble.capitalize()} in {work.label}", "warn strong")
    return Span("✓ The colony is well", "good strong")


def _named(labels: list[str]) -> str:
    if len(labels) > _NAMED_AT_MOST:
        return f"{len(labels)} kinds of work are"
    return f"{' and '.join(labels)} {'are' if labels[1:] else 'is'}"


def _council(simulation: Simulation, vote: LatestVote | None) -> str:
    world, history = simulation.world, simulation.history
    if not world.settings.council.enabled:
        return "the council is switched off"
    for task in world.office.state.tasks.values():
        holder = world.council.by_id(task.councillor_id)
        if holder and task.under_way and task.choice is not Choice.HOLD:
            verb = "finding" if task.choice is Choice.RAISE else "releasing"
            way = "for" if task.choice is Choice.RAISE else "from"
            workers = plural(task.wanted, "worker")
            return f"{holder.name} is {verb} {workers} {way} {task.work_type.label}"
    if any(work.stranded for work in world.office.state.work.values()):
        return "the council has nobody to spare"
    since = world.tick - TICKS_PER_DAY
    for event in takewhile(lambda event: event.tick > since, reversed(history.events)):
        if isinstance(event, WorkersMoved):
            return event.text
    if other := governor(simulation):
        return f"{other} governs"
    if vote and vote.tick > since:
        if vote.outcome == "no quorum":
            return "the council has no quorum"
        motion = vote.options[0].label
        return "the council votes to hold" if motion == HOLD else f"the council votes: {motion}"
    if world.tick % TICKS_PER_DAY < MEETING_HOUR * TICKS_PER_HOUR:
        return f"the council meets at {MEETING_HOUR:02}:00"
    if not world.settings.staffing.use_reports:
        return "the council goes by its gauges alone"
    return "the council leaves staffing as it is"
