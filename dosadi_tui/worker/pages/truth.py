"""What the council cannot know. It stands above a page only when it is asked for."""

from dosadi_tui.text.grades import STRAIN, grade
from dosadi_tui.text.page import Entry, Link, entry, facts
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.worker.pages.parts import find_colonist, find_crew, gauge
from sim.colony.honesty import Honesty
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WorkType
from sim.council.records import GraveyardRecord
from sim.events import AuditConcluded, Event, SupervisorDismissed
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.simulation import Simulation

Facts = list[tuple[str, Text]]

_CREWS_NAMED = 12


def truth_about(simulation: Simulation, link: Link) -> list[Entry]:
    """To stand above the page that `link` opens."""
    if not (entries := facts(*_facts(simulation, link))):
        return []
    return [
        entry(Span("The truth, which the council cannot see", "warn strong")),
        *entries,
        entry(),
    ]


def _facts(simulation: Simulation, link: Link) -> Facts:
    match link.kind:
        case "work":
            return _of_work(simulation, WorkType(link.id))
        case "crew":
            return _of_crew(simulation, link.id)
        case "colonist":
            return _of_colonist(simulation, link.id)
        case "councillor":
            return _of_councillor(simulation, link.id)
        case "lockdown":
            return _spoilt(simulation, *WorkType)
    match record := simulation.history.get(link.id):
        case AdminLogEntry():
            return _of_colonist(simulation, record.author_agent_id)
        case Estimate() | EstimateMark() | GraveyardRecord():
            return _of_councillor(simulation, record.councillor_id)
        case AuditConcluded() | SupervisorDismissed():
            return _of_colonist(simulation, record.author)
        case Event():
            return _of_councillor(simulation, record.subject)
    return []


def _of_work(simulation: Simulation, work: WorkType) -> Facts:
    colony, strain = simulation.world.colony, simulation.world.office.true_strain(work)
    department = colony.departments[work]
    liars = [c.label for c in department.crews if colony.honesty(c.supervisor) != Honesty.HONEST]
    return [
        ("True strain", gauge(strain, grade(strain, STRAIN))),
        ("Undone", f"{department.backlog:,.1f} worker-days"),
        ("Led by liars", _crews(liars)),
        *_spoilt(simulation, work),
    ]


def _spoilt(simulation: Simulation, *work_types: WorkType) -> Facts:
    departments = (simulation.world.colony.departments[work] for work in work_types)
    spoilt = [crew.label for each in departments for crew in each.crews if crew.spoilage]
    return [("Spoilt crews", _crews(spoilt))]


def _crews(labels: list[str]) -> Text:
    more = f" and {len(labels) - _CREWS_NAMED:,} more" if len(labels) > _CREWS_NAMED else ""
    return Span(", ".join(labels[:_CREWS_NAMED]) + more, "bad") if labels else ""


def _of_crew(simulation: Simulation, crew_id: str) -> Facts:
    crew = find_crew(simulation, crew_id)
    assert crew
    asked, undone = crew.true_workload
    spoilt = Span(f"A bad instruction ruins {crew.spoilage:.0%} of its work", "bad")
    return [
        *_of_colonist(simulation, crew.supervisor.id),
        ("Last report", f"should say {asked:,.1f} asked, {undone:,.1f} undone" if asked else ""),
        ("Spoilt", spoilt if crew.spoilage else ""),
    ]


def _of_colonist(simulation: Simulation, colonist_id: str) -> Facts:
    colony, person = simulation.world.colony, find_colonist(simulation, colonist_id)
    if person is None:
        return []
    honesty, shading = colony.honesty(person), simulation.settings.reports.shading
    past = "has filed a false report" if person.has_lied else "has filed no false report"
    nature = Span(f"{honesty}; {past}", "good" if honesty is Honesty.HONEST else "bad")
    return [
        (colony.name(person), nature if simulation.world.model.audits else ""),
        ("Every report", f"leaves out {shading:.0%} of the trouble" if shading else ""),
    ]


def _of_councillor(simulation: Simulation, councillor_id: str) -> Facts:
    if member := simulation.world.council.by_id(councillor_id):
        return [
            (f"{member.name}'s aptitude", gauge(member.aptitude, "accent")),
            ("In today's mood", gauge(member.skill, "accent")),
        ]
    return [
        (f"{grave.councillor_name}'s aptitude", gauge(grave.final_metrics["aptitude"], "accent"))
        for grave in simulation.history.graves
        if grave.councillor_id == councillor_id
    ]
