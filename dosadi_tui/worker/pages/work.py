"""A work type's page: its staff and its gauge, the latest vote on it, and its crews."""

from dosadi_tui.text.grades import GAUGE, STRAIN, UNMET, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span
from dosadi_tui.worker.pages.forecasts import authors_of, forecasts_table, open_forecasts
from dosadi_tui.worker.pages.parts import and_more, answer, as_json, aside, gauge, link_to
from dosadi_tui.worker.pages.reports import reports_table
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.votes import result_entries, votes_on
from sim.core.clock import day_of, when
from sim.core.text import plural
from sim.events import Event, ForecastMade, WorkersMoved
from sim.views import CrewView, RunView, TaskView, WorkType, WorkView

_CHANGES_SHOWN, _MOST_CREWS = 8, 500
_SHORT_FROM = 0.15
"""A smaller gap is within the chance of one day's demand and counting."""


def work_page(view: RunView, name: str) -> Page:
    work = WorkType(name)
    state, crews, vote = view.work[work], view.crews(work), next(votes_on(view, work), None)
    moves = (event for event in reversed(view.records.events) if _moves(event, work))
    needed, forecasts = view.hands_needed().get(work), open_forecasts(view, work)
    entries = (
        answer(_answer(view, state, needed, forecasts)),
        entry(),
        *_figures(state, needed),
        *_policys_wish(view, work, state),
        *_troubles(view, work),
        *section("Warnings", forecasts_table(view, forecasts)),
        *section("Latest vote", result_entries(view, vote) if vote else [], "None so far."),
        *section("Orders", [task_entry(view, task) for task in state.orders]),
        *section("Staffing changes", listed(view, moves, _CHANGES_SHOWN)),
        *section(plural(len(crews), "crew"), _crews(view, crews)),
    )
    record = {
        "work_type": work,
        "actual": state.staff,
        "target": state.target,
        "founding": state.founding,
        "pinned": state.pinned,
        "load": view.shock_load(work),
        "gauge": state.level,
        "reported_strain": state.reading and state.reading.strain,
        "reported_queue": state.reading and state.reading.queue,
        "latest_vote": vote,
    }
    return Page(work.label, entries, as_json(record), start=link_to(vote) if vote else None)


def task_entry(view: RunView, task: TaskView) -> Entry:
    holder = view.councillors.get(task.councillor_id)
    if task.held:
        stage = Span("held up", "accent")
    elif task.runaway:
        stage = Span(f"it {task.runaway}, and ties up {plural(task.tied_up, 'worker')}", "bad")
    else:
        stage = Span("under way" if task.under_way else "done, awaiting review", "accent")
    whose = f"{holder.name}'s" if holder else "The"
    return entry(f"{whose} {task.title}: ", stage, link=link_to(task.record))


def _answer(
    view: RunView, state: WorkView, needed: float | None, forecasts: list[ForecastMade]
) -> str:
    unmet, reading = state.unmet_yesterday, state.reading
    behind = unmet > UNMET.warn or state.level < GAUGE.warn
    call = ""
    if needed is not None and reading:
        call = f"the reports call for {plural(round(needed), 'worker')}, and it has {state.staff:,}"
    if state.stopped:
        head = f"Stopped by {'the lockdown' if view.lockdown else 'a quarantine'}"
    elif call and needed and needed > state.staff * (1 + _SHORT_FROM):
        head = f"Short of hands: {call}"
    elif not reading:
        head = f"No recent report: the council goes by the gauge, at {state.level:.0%}"
    elif behind:
        head = f"Behind, with its gauge at {state.level:.0%}" + (f": {call}" if call else "")
    elif max(reading.strain, reading.queue) > STRAIN.warn:
        head = (
            f"Under strain: reports give {reading.strain:.0%} strained, {reading.queue:.0%} queuing"
        )
    else:
        head = f"Keeping up: {call or f'its gauge is at {state.level:.0%}'}"
    authors = authors_of(forecasts)
    sentences = [
        head,
        f"Yesterday {unmet:.0%} of its work went unmet" if unmet > UNMET.warn else "",
        f"{authors} warned of a shock" if authors else "",
    ]
    return " ".join(f"{each}." for each in sentences if each)


def _figures(state: WorkView, needed: float | None) -> list[Entry]:
    reading, unmet = state.reading, state.unmet_yesterday
    pinned = "" if state.pinned is None else ", pinned"
    staff = f"{state.staff:,} of {state.target:,}{pinned}"
    blind = Span("blind: no recent report, so the council goes by the gauge", "warn")

    def reported(share: float) -> Line:
        return gauge(share, grade(share, STRAIN))

    return facts(
        ("Staff", f"{staff}; founded with {state.founding:,}"),
        ("Reports call for", f"{needed:,.0f}" if needed is not None and reading else ""),
        ("Unmet yesterday", gauge(unmet, grade(unmet, UNMET))),
        (
            "Gauge",
            gauge(state.level, grade(state.level, GAUGE)),
        ),
        ("Reported strain", reported(reading.strain) if reading else blind),
        ("Reported queues", reported(reading.queue) if reading else ""),
    )


def _policys_wish(view: RunView, work: WorkType, state: WorkView) -> list[Entry]:
    """What a policy that governs alone last asked for, which is not always what is ordered."""
    latest = next(reversed(view.records.estimates), None)
    if latest is None or latest.councillor_id or work not in latest.hands:
        return []
    hands = latest.hands[work]
    wish = f"On day {day_of(latest.tick)} the policy asked for {plural(round(hands), 'worker')}"
    entries = [entry(), entry(wish, link=link_to(latest))]
    if round(hands) != state.target:
        entries.append(aside("Workers move only if they can be spared, and the gap is worth it."))
    return entries


def _troubles(view: RunView, work: WorkType) -> list[Entry]:
    entries = []
    for shock in view.shocks:
        if shock.work_type is work:
            load = f"{shock.load:.1f}× the work until day {day_of(shock.until)}"
            text = Span(f"▲ {shock.title}: {load}", "bad")
            entries.append(entry(text, link=link_to(shock.record)))
    if stop := view.stop_on(work):
        text = Span(f"■ In quarantine since {when(stop.since)}", "bad")
        entries.append(entry(text, link=Link("lockdown", work.value, stop.since)))
    return entries


def _moves(event: Event, work: WorkType) -> bool:
    return isinstance(event, WorkersMoved) and work in (event.source, event.goal)


def _crews(view: RunView, every: list[CrewView]) -> list[Entry]:
    """Each by its latest report. Those that have none follow."""
    latest = {report.crew_id: report for report in view.recent_reports()}
    crews = every[:_MOST_CREWS]
    reports = [latest[crew.id] for crew in crews if crew.id in latest]
    silent = [crew for crew in crews if crew.id not in latest]
    return [
        *reports_table(view, reports, [Link("crew", each.crew_id) for each in reports]),
        *grid(
            [(c.label, Span(f"{c.supervisor_name} has no report", "dim")) for c in silent],
            [Link("crew", crew.id) for crew in silent],
        ),
        *and_more(len(every) - len(crews)),
    ]
