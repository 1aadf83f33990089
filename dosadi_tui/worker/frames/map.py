"""The map's picture of the colony. It holds what can be seen, and the truth only on request."""

from collections.abc import Sequence

from dosadi_tui.protocol.map import (
    NARROWEST_TOWER,
    ColonyMap,
    CrewAddress,
    District,
    GetMap,
    HandoffArc,
    Tower,
    WorkersOnTheMove,
    district_widths,
)
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.worker.frames.truth import crew_faults
from dosadi_tui.worker.wording import whole_hours
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, ago
from sim.core.text import first_few
from sim.events import WorkersMoved
from sim.views import WORK_NAMES, WORK_TYPES, CheckView, CrewPlace, HandoffView, RunView, WorkType

_FRESH_HOURS, _MOVE_HOURS = 4, 18
_FINDINGS = {None: "checking", True: "spoilt", False: "sound"}
"""In the order in which they claim a shared tower's roof."""


def colony_map(view: RunView, request: GetMap, reveals: bool) -> ColonyMap:
    activity = view.activity
    counts = list(activity.crew_counts.values())
    per_tower = _crews_per_tower(counts, request.width)
    handoffs = activity.handoffs(view.tick - TICKS_PER_DAY)
    checks = {check.crew: check for check in activity.checks()}
    at = request.selected.district % len(counts)
    selected = CrewPlace(WORK_TYPES[at], max(1, min(request.selected.number, counts[at])))
    return ColonyMap(
        tuple(_district(view, work, per_tower, handoffs, checks, reveals) for work in WORK_TYPES),
        _arcs(view, handoffs, per_tower),
        _moves(view),
        _about(view, selected, handoffs, checks.get(selected)),
    )


def _crews_per_tower(counts: list[int], width: int) -> int:
    """The fewest with which the districts fit, or else all of a district's."""
    for each in range(max(1, sum(counts) * NARROWEST_TOWER // max(1, width)), max(counts)):
        if sum(district_widths(counts, each, NARROWEST_TOWER, width)) <= width:
            return each
    return max(counts)


def _district(
    view: RunView,
    work: WorkType,
    per_tower: int,
    handoffs: Sequence[HandoffView],
    checks: dict[CrewPlace, CheckView],
    reveals: bool,
) -> District:
    activity = view.activity
    count, troubled = activity.crew_counts[work], activity.troubled(work)
    own = {crew.number: check for crew, check in checks.items() if crew.work_type is work}
    givers = [each.giver.number for each in reversed(handoffs) if each.giver.work_type is work]
    hidden = crew_faults(view, work) if reveals else {}
    towers = []
    for first in range(1, count + 1, per_tower):
        numbers = range(first, min(count + 1, first + per_tower))
        checked = sorted(
            (number for number in own if number in numbers),
            key=lambda number: (_is_old(own[number], view), [*_FINDINGS].index(own[number].spoilt)),
        )
        faulty = [number for number in hidden if number in numbers]
        in_trouble = sorted(troubled.intersection(numbers))
        handing_on = [number for number in givers if number in numbers]
        towers.append(
            Tower(
                first,
                numbers[-1],
                activity.headcount(work, numbers),
                notable=[*faulty, *checked, *handing_on, *in_trouble, first][0],
                trouble=2 * len(in_trouble) > len(numbers),
                check=_FINDINGS[own[checked[0]].spoilt] if checked else "",
                check_is_old=bool(checked) and _is_old(own[checked[0]], view),
                hidden=hidden[faulty[0]] if faulty else "",
            )
        )
    stop = view.stop_on(work)
    return District(
        work.value,
        work.label,
        view.work[work].staff,
        tuple(towers),
        activity.queue_at(work),
        whole_hours(activity.ticks_to_quarantine(work)) if stop else None,
        whole_hours(stop.until - view.tick) if stop and stop.until else None,
    )


def _is_old(check: CheckView, view: RunView) -> bool:
    return check.spoilt is not None and check.tick < view.tick - TICKS_PER_DAY


def _arcs(view: RunView, handoffs: Sequence[HandoffView], per_tower: int) -> tuple[HandoffArc, ...]:
    """One for each pair of towers, and none for a crew that is no more."""
    counts, fresh_from = view.activity.crew_counts, view.tick - _FRESH_HOURS * TICKS_PER_HOUR

    def tower(crew: CrewPlace) -> CrewAddress:
        first = crew.number - (crew.number - 1) % per_tower
        return CrewAddress(WORK_TYPES.index(crew.work_type), first)

    arcs = {
        (tower(giver), tower(taker)): tick > fresh_from
        for tick, giver, taker in handoffs
        if all(crew.number <= counts[crew.work_type] for crew in (giver, taker))
    }
    return tuple(HandoffArc(giver, taker, fresh) for (giver, taker), fresh in arcs.items())


def _moves(view: RunView) -> tuple[WorkersOnTheMove, ...]:
    """Oldest first. Those with the same two ends are joined."""
    shown_for, moves = _MOVE_HOURS * TICKS_PER_HOUR, dict[tuple[str, str], WorkersOnTheMove]()
    for event in reversed(view.records.since(view.tick - shown_for, WorkersMoved)):
        ends = event.source, event.goal
        source, goal = (WORK_NAMES.index(end) if end in WORK_NAMES else None for end in ends)
        workers = event.count + (moves[ends].workers if ends in moves else 0)
        age = (view.tick - event.tick) / shown_for
        moves[ends] = WorkersOnTheMove(source, goal, workers, age)
    return tuple(reversed(moves.values()))


def _about(
    view: RunView, place: CrewPlace, handoffs: Sequence[HandoffView], check: CheckView | None
) -> tuple[Line, ...]:
    crew = view.crew(place.id)
    assert crew
    parts: list[Span] = []
    if check and check.spoilt is None:
        parts.append(Span("being checked", "accent"))
    elif check:
        text = f"found {_FINDINGS[check.spoilt]} {ago(check.tick, view.tick)}"
        parts.append(Span(text, "bad strong" if check.spoilt else "good"))
    if given := sum(each.giver == place for each in handoffs):
        parts.append(Span(f"handed on {given}× in a day", "accent"))
    if givers := [each.giver for each in reversed(handoffs) if each.taker == place]:
        names = [each.label for each in dict.fromkeys(givers)]
        parts.append(Span(f"got work from {first_few(names, 2)}", "accent"))
    if place.number in view.activity.troubled(place.work_type):
        parts.append(Span("reports trouble", "warn"))
    parts.append(Span(f"led by {crew.supervisor_name}", "dim"))
    return tuple(map(line, parts))
