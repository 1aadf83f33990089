"""A move, its order and the order's review: why workers changed crews, and what came of it."""

import math
from itertools import takewhile

from dosadi_tui.text.page import Entry, Link, entry, grid, section
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.worker.pages.estimates import briefing_before
from dosadi_tui.worker.pages.forecasts import authors_of, forecasts_table, settlement_of
from dosadi_tui.worker.pages.parts import answer, aside, link_to, of_kind
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import event_text, rounds_of
from sim.core.clock import day_of
from sim.core.text import plural
from sim.events import (
    CommandGiven,
    ForecastMade,
    OrderIssued,
    RulebookFollowed,
    ShockBegan,
    TaskClosed,
    WorkersMoved,
)
from sim.views import WORK_NAMES, Choice, Estimate, RunView, Vote, WorkType


def move_entries(view: RunView, move: WorkersMoved) -> list[Entry]:
    order = _order_of(view, move)
    if order:
        why = _reason(view, order)
    elif commands := view.records.causes_of(move, CommandGiven):
        why = f", to keep to a command: {event_text(view, commands[0])}"
    else:
        by_oracle = all(cause.id.startswith(ShockBegan.kind) for cause in move.caused_by)
        why = ", as the oracle shares them out by true demand" * by_oracle
    return [
        answer(f"{move.text}{why}."),
        *section("Before and after", _before_and_after(view, move)),
        *_warnings(view, order),
    ]


def order_entries(view: RunView, order: OrderIssued) -> list[Entry]:
    outcomes = [
        each
        for each in view.records.effects_of(order.id)
        if isinstance(each, WorkersMoved | TaskClosed)
    ]
    waiting = "Nobody has moved yet." if order.id in view.tasks else "Nobody was moved."
    return [
        answer(f"{order.text}{_reason(view, order)}."),
        *_warnings(view, order),
        *section("What came of it", listed(view, outcomes, len(outcomes)), waiting),
        *section("Is it running away?", _signs_of_runaway(view, order)),
    ]


def _signs_of_runaway(view: RunView, order: OrderIssued) -> list[Entry]:
    """For an order that goes round: what it has done, and what a runaway would do."""
    if order.id not in view.outlook.looping or not view.settings.tasks.runaway:
        return []
    return [
        entry(f"So far: {rounds_of(view.tasks[order.id])}."),
        aside(
            "A runaway repeats one step, and may tie up workers: it rethinks or is handed down "
            "with never a try, or tries on after its search is over. An honest order that is "
            "refused mixes tries with rethinks, though a doubtful holder can dwell too. "
            "A halt frees the workers, but the order then finds no more."
        ),
    ]


def review_entries(view: RunView, closed: TaskClosed) -> list[Entry]:
    found = f"it found {plural(closed.workers_found, 'worker')} in {closed.hours:.0f} hours"
    if closed.feedback is None:
        return [answer(f"{closed.text}, the most that its cap allows: {found}.")]
    return [
        answer(f"{closed.text}: {found}, and its handover got {closed.feedback:g} out of 5."),
        aside(
            "A review goes mostly by the handover, and for the rest by the strain reported since. "
            f"It passes from {view.settings.tasks.pass_mark:.0%}."
        ),
    ]


def warning_behind(view: RunView, event: WorkersMoved | OrderIssued) -> Link | None:
    """The first forecast that was still unsettled when the order was given."""
    order = event if isinstance(event, OrderIssued) else _order_of(view, event)
    return next(map(link_to, _heeded(view, order)), None) if order else None


def _order_of(view: RunView, move: WorkersMoved) -> OrderIssued | None:
    return next(iter(view.records.causes_of(move, OrderIssued)), None)


def _heeded(view: RunView, order: OrderIssued) -> list[ForecastMade]:
    """Once a forecast has come true, the reports are the reason."""
    forecasts = view.records.causes_of(order, ForecastMade)
    return [f for f in forecasts if not (end := settlement_of(view, f)) or end.tick > order.tick]


def _warnings(view: RunView, order: OrderIssued | None) -> list[Entry]:
    forecasts = view.records.causes_of(order, ForecastMade) if order else []
    return section("Warnings behind it", forecasts_table(view, forecasts))


def _reason(view: RunView, order: OrderIssued) -> str:
    """A clause to follow its sentence. Empty if the records that would tell have aged out."""
    votes = view.records.causes_of(order, Vote)
    if rules := view.records.causes_of(order, RulebookFollowed):
        return f". {rules[0].text.rstrip('.?')}"
    if not (briefing := briefing_before(view, order.tick)):
        if votes and votes[0].kind == "plan":
            return ", by the plan that won its round"
        return f", by a vote on this: {votes[0].question.rstrip('.?')}" if votes else ""
    work = WorkType(order.subject)
    needed, staff = round(briefing.needed[work]), briefing.staff[work]
    reports = f"the reports called for {plural(needed, 'worker')} in {work.label}"
    reports += f", which had {staff:,}"
    agree = needed > staff if order.choice == Choice.RAISE else needed < staff
    if forecasts := _heeded(view, order):
        authors = authors_of(forecasts)
        return f", as {authors} warned of a shock there, {'and' if agree else 'though'} {reports}"
    if agree:
        return f", as {reports}"
    whose = "the policy's estimate" if view.records.causes_of(order, Estimate) else "a vote"
    return f", by {whose}, though {reports}"


def _before_and_after(view: RunView, move: WorkersMoved) -> list[Entry]:
    """Staff at that moment. The other figures are of the whole days on either side of it."""
    later = list(takewhile(lambda event: event.id != move.id, reversed(view.records.events)))
    day, days = day_of(move.tick), view.records.days()

    def change(series: str) -> Text:
        by_day = dict(zip(days, view.records.series(series), strict=True))
        figures = by_day.get(day, math.nan), by_day.get(day + 2, math.nan)
        return " → ".join("–" if math.isnan(each) else f"{each:.0%}" for each in figures)

    rows: list[list[Text]] = []
    for place, gain in ((move.source, -move.count), (move.goal, move.count)):
        work = WorkType(place) if place in WORK_NAMES else None
        now = view.work[work].staff if work else view.reserve
        since = sum(
            each.count * ((each.goal == place) - (each.source == place))
            for each in of_kind(later, WorkersMoved)
        )
        staff = Span(f"{now - since - gain:,} → {now - since:,}", "strong")
        figures = [change(work.gauge), change(f"unmet_{work}")] if work else ["", ""]
        rows.append([work.label if work else "Reserve", staff, *figures])
    links = [Link("work", p) if p in WORK_NAMES else None for p in (move.source, move.goal)]
    pending = "" if view.day >= day + 2 else ", which is not over yet"
    return [
        *grid(rows, links, head=("", "Staff", "Gauge", "Unmet work"), right=(1, 2, 3)),
        aside(f"Gauge and unmet work are those of the day before and the day after{pending}."),
    ]
