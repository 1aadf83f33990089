"""Pages on the work: one work type from its crews to its latest vote, and the lockdown."""

from dosadi_tui.text.meters import grade
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import (
    as_json,
    gauge,
    link_to,
    listed,
    newest_events,
    report_says,
)
from dosadi_tui.worker.pages.records import vote_entries
from sim.colony.people import Department
from sim.colony.work_types import WorkType
from sim.core.clock import day_of, when
from sim.core.records import Event
from sim.core.text import plural
from sim.governance.state import Task
from sim.simulation import Simulation

_CHANGES_SHOWN, _MOST_CREWS = 8, 500


def work_page(simulation: Simulation, name: str) -> Page:
    work, world, history = WorkType(name), simulation.world, simulation.history
    office, department = world.office, world.colony.departments[work]
    reading, pinned = world.colony.readings().get(work), office.state.work[work].pinned
    target, true_strain = office.target(work), office.true_strain(work)
    shocks = [
        entry(
            Span(
                f"▲ {work.trouble.capitalize()}: {shock.load:.1f}× the work "
                f"until day {day_of(shock.until)}",
                "bad",
            ),
            link=link_to(shock.record),
        )
        for shock in world.colony.shocks.active
        if shock.work_type is work
    ]
    staff = f"{department.staff:,} of {target:,}{', pinned' if pinned else ''}"
    staff += f"; founded with {department.founding:,}"
    blind = Span("blind: no recent report, so the council goes by the gauge", "warn")
    about = facts(
        ("Staff", staff),
        (
            f"{work.gauge.capitalize()} gauge",
            gauge(department.level, grade(department.level, 0.75, 0.5)),
        ),
        (
            "Reported strain",
            gauge(reading.strain, grade(reading.strain, 0.3, 0.5)) if reading else blind,
        ),
        ("True strain", gauge(true_strain, grade(true_strain, 0.3, 0.5))),
        (
            "Reported queues",
            gauge(reading.queue, grade(reading.queue, 0.3, 0.5)) if reading else "",
        ),
    )
    votes = (
        v
        for v in reversed(history.votes)
        if v.kind == "plan" or (v.kind, v.subject) == ("staffing", name)
    )
    vote = next(votes, None)
    moves = (event for event in reversed(history.events) if _moves(event, name))
    entries = (
        *about,
        *shocks,
        *section("Orders", [_task(simulation, task) for task in office.orders(work)]),
        *section("Latest vote", vote_entries(vote, link_to(vote)) if vote else [], "None so far."),
        *section("Staffing changes", listed(moves, _CHANGES_SHOWN)),
        *section(plural(len(department.crews), "crew"), _crews(simulation, department)),
    )
    record = {
        "work_type": work,
        "actual": department.staff,
        "target": target,
        "founding": department.founding,
        "pinned": pinned,
        "load": department.load,
        "backlog": department.backlog,
        "gauge": department.level,
        "reported_strain": reading and reading.strain,
        "reported_queue": reading and reading.queue,
        "true_strain": true_strain,
        "latest_vote": vote,
    }
    return Page(work.label, entries, as_json(record))


def _moves(event: Event, work: str) -> bool:
    return event.kind == "move" and work in (event.details["from"], event.details["to"])


def _task(simulation: Simulation, task: Task) -> Entry:
    holder = simulation.world.council.by_id(task.councillor_id)
    stage = "held up" if task.held else "under way" if task.under_way else "done, awaiting review"
    whose = f"{holder.name}'s" if holder else "The"
    return entry(f"{whose} {task.title}: ", Span(stage, "accent"), link=link_to(task.record))


def _crews(simulation: Simulation, department: Department) -> list[Entry]:
    colony = simulation.world.colony
    latest = {report.crew_id: report for report in colony.state.admin_log.entries}
    crews = department.crews[:_MOST_CREWS]
    rows = []
    for crew in crews:
        report = latest.get(crew.id)
        says = Span(report_says(report), "warn" if report.flagged else "dim") if report else ""
        rows.append((crew.label, str(len(crew.members)), colony.name(crew.supervisor), says))
    more = len(department.crews) - len(crews)
    links = [Link("crew", crew.id) for crew in crews]
    return grid(rows, links, right=(1,)) + [entry(Span(f"and {more:,} more", "dim"))] * bool(more)


def lockdown_page(simulation: Simulation) -> Page:
    office = simulation.world.office
    since = office.state.locked_since
    state = "All agents are active." if since is None else f"Locked down since {when(since)}."
    effect = (
        "In a lockdown nobody works, eats, drinks, reports or votes. "
        "The clock and the shocks go on, so needs and backlog build up."
    )
    throws = (
        event
        for event in newest_events(simulation.history)
        if event.details.get("event_type") in ("lockdown_engaged", "lockdown_lifted")
    )
    entries = (
        entry(Span(state, "strong")),
        entry(Span(effect, "dim")),
        *section(
            "Open tasks", [_task(simulation, t) for t in office.state.tasks.values()], "None."
        ),
        *section("The switch", listed(throws, _CHANGES_SHOWN)),
    )
    return Page("Lockdown", entries)
