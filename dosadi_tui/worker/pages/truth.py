"""What the council cannot know. It is on a page only when it is asked for."""

from dosadi_tui.text.grades import STRAIN, grade
from dosadi_tui.text.page import Entry, Link, entry, facts
from dosadi_tui.text.spans import Span, Text, line
from dosadi_tui.worker.pages.parts import gauge, of_kind
from sim.core.clock import when
from sim.core.text import plural
from sim.events import (
    AuditConcluded,
    CrewInspected,
    DelegationMonitored,
    Event,
    ForecastMade,
    ForecastSettled,
    InstructionTraced,
    SupervisorDismissed,
    SurgeBegan,
)
from sim.views import (
    AdminLogEntry,
    Episode,
    Estimate,
    EstimateMark,
    GraveyardRecord,
    RunView,
    WorkType,
)
from sim.views.truth import Honesty, InstructionTruth, ShockTruth, Truth

Facts = list[tuple[str, Text]]

_CREWS_NAMED = 12


def truth_about(view: RunView, link: Link) -> list[Entry]:
    """The hidden truth about what `link` opens. It follows the page's opening lines."""
    if not (entries := facts(*_facts(view, link))):
        return []
    return [
        entry(),
        entry(Span("The truth, which the council cannot see", "warn strong")),
        *entries,
    ]


def true_episodes(view: RunView, colonist_id: str) -> list[Episode]:
    return Truth(view).episodes_of(colonist_id)


def _facts(view: RunView, link: Link) -> Facts:
    match link.kind:
        case "work":
            return _of_work(view, WorkType(link.id))
        case "crew":
            return _of_crew(view, link.id)
        case "colonist":
            return _of_colonist(view, link.id)
        case "councillor":
            return _of_councillor(view, link.id)
        case "lockdown":
            instructions = _of_instructions(Truth(view).instructions())
            return [*_spoilt(view, *WorkType), *instructions]
    match record := view.records.get(link.id):
        case AdminLogEntry():
            return _of_colonist(view, record.author_agent_id)
        case Estimate() | EstimateMark() | GraveyardRecord():
            return _of_councillor(view, record.councillor_id)
        case AuditConcluded() | SupervisorDismissed():
            return _of_colonist(view, record.author)
        case ForecastMade():
            return [_of_forecast(view, record), *_of_councillor(view, record.councillor_id)]
        case ForecastSettled():
            return [_of_forecast(view, f) for f in view.records.causes_of(record, ForecastMade)]
        case CrewInspected():
            return _of_finding(view, record)
        case SurgeBegan() | DelegationMonitored() if view.has_forecasts:
            return _of_instructions(Truth(view).instructions_behind(record))
        case Event():
            return _of_councillor(view, record.subject)
    return []


def _of_work(view: RunView, work: WorkType) -> Facts:
    truth = Truth(view)
    true, crews = truth.of_work(work), truth.of_crews(work)
    liars = [c.label for c in crews if truth.honesty_of(c.supervisor_id) != Honesty.HONEST]
    return [
        ("True strain", gauge(true.strain, grade(true.strain, STRAIN))),
        ("Undone", f"{true.undone:,.1f} worker-days"),
        ("Led by liars", _crews(liars)),
        *_spoilt(view, work),
        *[("Shock to come", _shock(each)) for each in truth.coming_shocks(work)],
    ]


def _shock(shock: ShockTruth) -> str:
    return f"{shock.load:.1f}× the work, from {when(shock.starts)} to {when(shock.ends)}"


def _of_forecast(view: RunView, forecast: ForecastMade) -> tuple[str, Text]:
    shock = Truth(view).shock_foreseen(forecast)
    return (
        ("Real", Span(_shock(shock), "good"))
        if shock
        else ("Not real", Span("They saw signs of nothing", "bad"))
    )


def _of_finding(view: RunView, finding: CrewInspected) -> Facts:
    """The truth of an instruction that has been traced is on the page already."""
    instructions = Truth(view).instructions_behind(finding)
    traced = of_kind(view.records.effects_of(finding.id), InstructionTraced)
    spoilt = any([*(each.harmful for each in instructions), *(each.harmful for each in traced)])
    verdict = Span("Right", "good") if spoilt == finding.spoilt else Span("Wrong, by chance", "bad")
    work = f": the crew's work was {'spoilt' if spoilt else 'sound'}"
    return [("The finding", line(verdict, work)), *_of_instructions(instructions)]


def _of_instructions(instructions: list[InstructionTruth]) -> Facts:
    def told(each: InstructionTruth) -> Span:
        kind = f"{'Harmful' if each.harmful else 'Harmless'} and {'wide' if each.wide else 'local'}"
        where = f"from {each.first_crew}, and in {plural(each.crews, 'crew')} now"
        return Span(f"{kind}, {where}", "bad" if each.harmful else "good")

    return [("Instruction", told(each)) for each in instructions]


def _spoilt(view: RunView, *work_types: WorkType) -> Facts:
    crews = (crew for work in work_types for crew in Truth(view).of_crews(work))
    return [("Spoilt crews", _crews([crew.label for crew in crews if crew.spoilage]))]


def _crews(labels: list[str]) -> Text:
    more = f" and {len(labels) - _CREWS_NAMED:,} more" if len(labels) > _CREWS_NAMED else ""
    return Span(", ".join(labels[:_CREWS_NAMED]) + more, "bad") if labels else ""


def _of_crew(view: RunView, crew_id: str) -> Facts:
    crews = Truth(view).of_crews(view.find_crew(crew_id).work_type)
    crew = next(each for each in crews if each.id == crew_id)
    asked, undone = crew.workload
    spoilt = Span(f"A harmful instruction ruins {crew.spoilage:.0%} of its work", "bad")
    return [
        *_of_colonist(view, crew.supervisor_id),
        ("Last report", f"should say {asked:,.1f} asked, {undone:,.1f} undone" if asked else ""),
        ("Spoilt", spoilt if crew.spoilage else ""),
    ]


def _of_colonist(view: RunView, colonist_id: str) -> Facts:
    truth, person = Truth(view), view.colonist(colonist_id)
    if person is None:
        return []
    honesty, shading = truth.honesty_of(person.id), view.settings.reports.shading
    past = "has filed a false report" if truth.has_lied(person.id) else "has filed no false report"
    nature = Span(f"{honesty}; {past}", "good" if honesty is Honesty.HONEST else "bad")
    return [
        (person.name, nature if view.has_audits else ""),
        (
            "Their next report",
            f"shifts its figures by {lie:.0%}" if (lie := truth.lie_of(person.id)) else "",
        ),
        ("Every report", f"leaves out {shading:.0%} of the trouble" if shading else ""),
    ]


def _of_councillor(view: RunView, councillor_id: str) -> Facts:
    if (member := Truth(view).of_councillor(councillor_id)) is None:
        return []
    return [
        (f"{member.name}'s aptitude", gauge(member.aptitude, "accent")),
        ("In today's mood", "" if member.skill is None else gauge(member.skill, "accent")),
    ]
