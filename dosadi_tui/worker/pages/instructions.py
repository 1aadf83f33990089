"""Instructions on their pages: a hand-off, a surge, an inspection, and the truth once it is out."""

from collections import Counter

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import and_more, answer, aside, link_to, of_kind, stamp
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import and_list, event_text, times
from sim.core.clock import TICKS_PER_DAY, when
from sim.core.text import plural
from sim.events import (
    ContagionTraced,
    CrewEvent,
    CrewInspected,
    CrewInspectionBegan,
    DelegationMonitored,
    Event,
    InstructionTraced,
    SupervisionEvent,
    SurgeBegan,
    SurgeEnded,
)
from sim.views import RunView, WorkType, crew_label

_BAR_WIDTH = 20
_HANDOFFS_SHOWN, _FINDINGS_SHOWN = 6, 8


def handoff_entries(view: RunView, handoff: SupervisionEvent) -> list[Entry]:
    giver, taker = handoff.crew or "", handoff.to_crew or ""
    traced = of_kind(view.records.effects_of(handoff.id), ContagionTraced)
    if not isinstance(handoff, DelegationMonitored):
        why = handoff.describe(handoff.line, "", "").partition(":")[0].lower()
        sentence = f"{giver} tried to hand an instruction to {taker}, and it was {why}."
    elif traced:
        sentence = f"{giver} handed a {_kind(traced[0])} instruction to {taker}, which took it up."
    else:
        sentence = (
            f"{giver} handed an instruction to {taker}. "
            "Nothing here tells whether it does harm, or was taken up."
        )
    crews = [(giver, "the giver, which worked by it"), (taker, "the taker")]
    links = {crew.label: Link("crew", crew.id) for crew in view.crews()}
    table = grid(crews, [links.get(label) for label, _ in crews])
    return [answer(sentence), *section("The crews", table)]


def surge_entries(view: RunView, surge: SurgeBegan) -> list[Entry]:
    delegations = view.records.causes_of(surge, SupervisionEvent)
    by_crews = [each.work_type for each in delegations if each.to_crew and each.work_type]
    sources = Counter(WorkType(work).label for work in by_crews)
    sources["Councillors' orders"] = len(delegations) - len(by_crews)
    bars = [
        (source, meter(count / len(delegations), _BAR_WIDTH, "warn"), str(count))
        for source, count in sources.most_common()
        if count
    ]
    later = [each for each in view.records.alerts if each.tick >= surge.tick]
    end = next((each.tick for each in later if isinstance(each, SurgeEnded)), view.tick)
    findings = [each for each in of_kind(later, CrewInspected) if each.tick <= end]
    traced = of_kind(view.records.effects_of(surge.id), InstructionTraced)
    limit = plural(surge.limit, "delegation")
    verdict = _surge_verdict(traced, findings, bool(by_crews))
    return [
        answer(f"{event_text(view, surge)}. {verdict}".strip()),
        aside(
            f"Each is within its cap, but more than {limit} in that time are a surge. "
            "Crews' hand-offs count, and so do orders that councillors hand down."
        ),
        *section("What lay behind it", listed(view, traced, len(traced))),
        *section("Where they came from", grid(bars, right=(2,))),
        *section("Inspections during it", listed(view, findings, _FINDINGS_SHOWN)),
        *section("The delegations", listed(view, delegations, len(delegations))),
    ]


def inspection_entries(view: RunView, began: CrewInspectionBegan) -> list[Entry]:
    findings = of_kind(view.records.effects_of(began.id), CrewInspected)
    crew, handed = crew_label(began.crew_id), _handed_on_before(view, began)
    why = f", after it handed on an instruction {times(len(handed))} in a day"
    found = "The finding is not in yet."
    if findings:
        found = f"Its work was found {findings[0].verdict}."
    return [
        answer(
            f"{crew} {'was' if findings else 'is being'} inspected{why * bool(handed)}. {found}"
        ),
        *section("Finding", listed(view, findings, 1)),
        *_crew_section(view, began, handed),
    ]


def finding_entries(view: RunView, finding: CrewInspected) -> list[Entry]:
    rules = view.settings.inspections
    traced = of_kind(view.records.effects_of(finding.id), InstructionTraced)
    missed = f"an inspection misses {1 - rules.finds:.0%} of spoilt crews"
    accused = f"an inspection accuses {rules.accuses:.0%} of sound crews"
    if any(each.harmful for each in traced):
        verdict = "It was right" if finding.spoilt else f"It was wrong by chance, as {missed}"
        verdict += ": the crew worked by a harmful instruction."
    elif traced and finding.spoilt:
        verdict = f"Unless the crew had a second instruction, it was wrong by chance, as {accused}"
        verdict += ": the one that has been traced was harmless."
    elif traced:
        verdict = "The instruction that the crew worked by has proved harmless."
    else:
        verdict = f"It may be wrong: {accused if finding.spoilt else missed}."
    return [
        answer(f"{finding.text}. {verdict}"),
        *section("What the crew worked by", listed(view, traced, len(traced))),
        *_crew_section(view, finding, _handed_on_before(view, finding)),
    ]


def traced_entries(view: RunView, over: ContagionTraced) -> list[Entry]:
    if not isinstance(over, InstructionTraced):
        return [answer(f"{over.text}."), *_chain(view, over)]
    rules, (arose, first, _) = view.settings.contagion, over.chain[0]
    works = Counter(crew.rpartition(" ")[0] for _, crew, _ in over.chain)
    spread = (
        f"Wide: each crew handed it on about {rules.wide_hand_ons:g} times a day, mostly to other "
        "work types"
        if over.wide
        else f"Local: each crew handed it on about {rules.hand_ons:g} times a day, mostly to its "
        "siblings"
    )
    harm = f"It spoilt {over.work_spoilt:,.0f} worker-days" if over.harmful else "It did no harm"
    dropped = [f"{plural(count, 'crew')} {where}" for where, count in over.forgotten.items()]
    if dissolved := over.crews - sum(over.forgotten.values()):
        dropped.append(f"{plural(dissolved, 'crew')} on being dissolved")
    noticed = [
        *view.records.causes_of(over, SurgeBegan),
        *view.records.causes_of(over, CrewInspected),
    ]
    return [
        answer(
            f"A {_kind(over)}, {'wide' if over.wide else 'local'} instruction arose in {first} on "
            f"{when(arose)}, and was handed on to {plural(over.crews - 1, 'other crew')}. {harm}."
        ),
        *section(
            "Why it spread, and how it ended",
            facts(
                ("Its kind", spread),
                ("It reached", and_list(list(works))),
                (
                    "Leaks",
                    f"{plural(over.leaks, 'crew')} took it up through a quarantine"
                    * bool(over.leaks),
                ),
                ("Dropped by", and_list(dropped)),
            ),
        ),
        *_chain(view, over),
        *section(
            "Surges and inspections that it had a part in", listed(view, noticed, len(noticed))
        ),
    ]


def handoffs_of(view: RunView, crew: str, since: int, until: int) -> list[DelegationMonitored]:
    """Those that the crew with that label gave or got, newest first."""
    later = reversed(view.records.since(since, DelegationMonitored))
    return [each for each in later if each.tick <= until and crew in (each.crew, each.to_crew)]


def _handed_on_before(view: RunView, check: CrewEvent) -> list[DelegationMonitored]:
    crew = crew_label(check.crew_id)
    handoffs = handoffs_of(view, crew, check.tick - TICKS_PER_DAY, check.tick)
    return [each for each in handoffs if each.crew == crew]


def _crew_section(
    view: RunView, check: CrewEvent, handed: list[DelegationMonitored]
) -> list[Entry]:
    crew = entry(crew_label(check.crew_id), link=Link("crew", check.crew_id))
    return section("The crew", [crew, *listed(view, handed, _HANDOFFS_SHOWN)])


def _kind(over: Event) -> str:
    return "harmless" if isinstance(over, InstructionTraced) and not over.harmful else "harmful"


def _surge_verdict(
    traced: list[InstructionTraced], findings: list[CrewInspected], by_crews: bool
) -> str:
    if harmful := [each for each in traced if each.harmful]:
        lost = sum(each.work_spoilt for each in harmful)
        return f"A harmful instruction was behind it, and spoilt {lost:,.0f} worker-days."
    if traced:
        return "What has been traced behind it was harmless."
    if findings:
        spoilt = sum(each.spoilt for each in findings)
        return f"{spoilt} of {plural(len(findings), 'inspection')} found spoilt work."
    return "Crews hand an instruction on, which may or may not do harm." * by_crews


def _chain(view: RunView, over: ContagionTraced) -> list[Entry]:
    chain = over.chain
    hand_ons = {
        (cause.tick, cause.to_crew): link_to(cause)
        for cause in view.records.causes_of(over, SupervisionEvent)
    }
    rows = [
        (
            stamp(tick),
            Span(crew, "strong"),
            f"from {giver}" if giver else Span("it arose here", "bad"),
        )
        for tick, crew, giver in chain
    ]
    links = [hand_ons.get((tick, crew)) for tick, crew, _ in chain]
    return section("The chain", [*grid(rows, links), *and_more(over.crews - len(chain))])
