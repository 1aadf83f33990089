"""A forecast on its page: who gave it, how far it was believed and why, and what came of it."""

from collections.abc import Iterable

from dosadi_tui.text.page import Entry, Link, entry, facts, grid, section
from dosadi_tui.text.spans import Span, line
from dosadi_tui.worker.pages.parts import answer, aside, gauge, link_to, of_kind
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import and_list, duration
from sim.core.clock import day_of, ticks, when
from sim.core.text import plural
from sim.events import ForecastMade, ForecastSettled, OrderIssued
from sim.views import RunView, WorkType

_ORDERS_SHOWN = 6
_OUTCOMES = {
    True: Span("came true", "good"),
    False: Span("was a false alarm", "bad"),
    None: Span("went untested", "dim"),
}


def forecast_entries(view: RunView, forecast: ForecastMade) -> list[Entry]:
    work, settled = WorkType(forecast.subject).label, settlement_of(view, forecast)
    outcome = f" It {_OUTCOMES[settled.hit].text}." if settled else ""
    orders = of_kind(view.records.effects_of(forecast.id), OrderIssued)
    return [
        answer(
            f"{forecast.by} {'saw' if settled else 'sees'} signs of {forecast.load:.1f}× the work "
            f"in {work}, from {when(forecast.starts)} for {duration(ticks(forecast.days))}, and "
            f"{'was' if settled else 'is'} believed {forecast.belief:.0%}.{outcome}"
        ),
        *section("Why it was believed that far", _belief(forecast)),
        *section(
            "What came of it",
            [*listed(view, filter(None, [settled]), 1), *listed(view, orders, _ORDERS_SHOWN)],
            "Nothing yet. The reports after its start will settle it.",
        ),
    ]


def settlement_entries(view: RunView, settled: ForecastSettled) -> list[Entry]:
    before, asked = settled.asked_before, settled.asked
    why = "no report came in time to tell"
    if settled.hit is not None and asked is not None:
        why = f"by the reports, a day's work went from {before:,.0f} to {asked:,.0f} worker-days"
    counts = "counts as a mark, and so moves" if settled.hit is not None else "does not touch"
    return [
        answer(f"{settled.text}: {why}."),
        aside(f"It {counts} {settled.by}'s record and weight. It goes by reports, true or not."),
        *section(
            "The warning", forecasts_table(view, view.records.causes_of(settled, ForecastMade))
        ),
        *section("Its author", [entry(settled.by, link=Link("councillor", settled.councillor_id))]),
    ]


def forecasts_table(view: RunView, forecasts: Iterable[ForecastMade]) -> list[Entry]:
    """A row for each: who warned of what, how far they were believed, and how it was settled."""
    shown, ends = list(forecasts), _settlements(view)
    rows = [
        (
            Span(f"d{day_of(each.tick)}", "dim"),
            f"{each.by}: {each.load:.1f}× in {WorkType(each.subject).label}",
            line(
                f"believed {each.belief:.0%}, ",
                _OUTCOMES[ends[each.id].hit] if each.id in ends else Span("open", "warn"),
            ),
        )
        for each in shown
    ]
    return grid(rows, list(map(link_to, shown)))


def newest_forecasts(view: RunView) -> list[ForecastMade]:
    return of_kind(reversed(view.records.events), ForecastMade)


def open_forecasts(view: RunView, work: WorkType) -> list[ForecastMade]:
    """Those for one work type that have yet to be settled, newest first."""
    settled = _settlements(view)
    return [f for f in newest_forecasts(view) if f.subject == work and f.id not in settled]


def settlement_of(view: RunView, forecast: ForecastMade) -> ForecastSettled | None:
    return _settlements(view).get(forecast.id)


def authors_of(forecasts: Iterable[ForecastMade]) -> str:
    """Such as `Ada and Bob`."""
    return and_list(list(dict.fromkeys(each.by for each in forecasts)))


def record_in_words(hits: int, false_alarms: int) -> str:
    """Such as `2 of 3 warnings came true`."""
    made = hits + false_alarms
    return f"{hits} of {plural(made, 'warning')} came true" if made else "no warning settled yet"


def _settlements(view: RunView) -> dict[str, ForecastSettled]:
    return {each.forecast.id: each for each in of_kind(view.records.events, ForecastSettled)}


def _belief(forecast: ForecastMade) -> list[Entry]:
    author = Link("councillor", forecast.councillor_id)
    return [
        *facts(
            ("Their record", record_in_words(forecast.hits, forecast.false_alarms)),
            ("Their weight", f"{forecast.weight:.2f}× the council's mean"),
            ("Believed", gauge(forecast.belief, "accent")),
        ),
        aside("The whole council's record of warnings counts as much as their own."),
        entry(f"{forecast.by}, its author", link=author),
    ]
