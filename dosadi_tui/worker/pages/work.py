"""A work type's page: its staff and its gauge, the latest vote on it, and its crews."""

from dosadi_tui.text.grades import GAUGE, STRAIN, UNMET, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span
from dosadi_tui.worker.pages.parts import and_more, as_json, gauge, link_to
from dosadi_tui.worker.pages.reports import reports_table
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.votes import result_entries, votes_on
from sim.colony.people import Department
from sim.colony.work_types import WorkType
from sim.core.clock import day_of, when
from sim.core.text import plural
from sim.events import Event, WorkersMoved
from sim.governance.state import Task
from sim.simulation import Simulation

_CHANGES_SHOWN, _MOST_CREWS = 8, 500


def work_page(simulation: Simulation, name: str) -> Page:
    work, world = WorkType(name), simulation.world
    office, department = world.office, world.colony.departments[work]
    reading, vote = world.colony.readings().get(work), next(votes_on(simulation, work), None)
    moves = (event for event in reversed(simulation.history.events) if _moves(event, work))
    entries = (
        *_figures(simulation, department),
        *_troubles(simulation, work),
        *section("Latest vote", result_entries(vote, linked=True) if vote else [], "None so far."),
        *section("Orders", [task_entry(simulation, task) for task in office.orders(work)]),
        *section("Staffing changes", listed(simulation, moves, _CHANGES_SHOWN)),
        *section(plural(len(department.crews), "crew"), _crews(simulation, department)),
    )
    record = {
        "work_type": work,
        "actual": department.staff,
        "target": office.target(work),
        "founding": department.founding,
        "pinned": office.state.work[work].pinned,
        "load": department.load,
        "gauge": department.level,
        "reported_strain": reading and reading.strain,
        "reported_queue": reading and reading.queue,
        "latest_vote": vote,
    }
    return Page(work.label, entries, as_json(record), start=link_to(vote) if vote else None)


def task_entry(simulation: Simulation, task: Task) -> Entry:
    holder = simulation.world.council.by_id(task.councillor_id)
    if task.held:
        stage = Span("held up", "accent")
    elif task.runaway:
        stage = Span(f"it {task.runaway}, and ties up {plural(task.tied_up, 'worker')}", "bad")
    else:
        stage = Span("under way" if task.under_way else "done, awaiting review", "accent")
    whose = f"{holder.name}'s" if holder else "The"
    return entry(f"{whose} {task.title}: ", stage, link=link_to(task.record))


def _figures(simulation: Simulation, department: Department) -> list[Entry]:
    work, world = department.work_type, simulation.world
    reading = world.colony.readings().get(work)
    pinned = "" if world.office.state.work[work].pinned is None else ", pinned"
    staff = f"{department.staff:,} of {world.office.target(work):,}{pinned}"
    unmet = world.colony.state.meter.yesterday[work].unmet
    blind = Span("blind: no recent report, so the council goes by the gauge", "warn")

    def reported(share: float) -> Line:
        return gauge(share, grade(share, STRAIN))

    return facts(
        ("Staff", f"{staff}; founded with {department.founding:,}"),
        ("Unmet yesterday", gauge(unmet, grade(unmet, UNMET))),
        (
            f"{work.gauge.capitalize()} gauge",
            gauge(department.level, grade(department.level, GAUGE)),
        ),
        ("Reported strain", reported(reading.strain) if reading else blind),
        ("Reported queues", reported(reading.queue) if reading else ""),
    )


def _troubles(simulation: Simulation, work: WorkType) -> list[Entry]:
    world, entries = simulation.world, []
    for shock in world.colony.shocks.active:
        if shock.work_type is work:
            load = f"{shock.load:.1f}× the work until day {day_of(shock.until)}"
            text = Span(f"▲ {work.trouble.capitalize()}: {load}", "bad")
            entries.append(entry(text, link=link_to(shock.record)))
    if (since := world.office.state.oversight.quarantined_since.get(work)) is not None:
        text = Span(f"■ In quarantine since {when(since)}", "bad")
        entries.append(entry(text, link=Link("lockdown", "")))
    return entries


def _moves(event: Event, work: WorkType) -> bool:
    return isinstance(event, WorkersMoved) and work in (event.source, event.goal)


def _crews(simulation: Simulation, department: Department) -> list[Entry]:
    """Each by its latest report. Those that have none follow."""
    colony = simulation.world.colony
    latest = {report.crew_id: report for report in colony.state.admin_log.entries}
    crews = department.crews[:_MOST_CREWS]
    reports = [latest[crew.id] for crew in crews if crew.id in latest]
    silent = [crew for crew in crews if crew.id not in latest]
    return [
        *reports_table(simulation, reports, [Link("crew", each.crew_id) for each in reports]),
        *grid(
            [(c.label, Span(f"{colony.name(c.supervisor)} has no report", "dim")) for c in silent],
            [Link("crew", crew.id) for crew in silent],
        ),
        *and_more(len(department.crews) - len(crews)),
    ]
