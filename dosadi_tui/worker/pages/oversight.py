"""What went wrong under model 2, and its cure: runaways, audits, dismissals and contagion."""

from collections import Counter

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import (
    and_more,
    aside,
    link_to,
    of_kind,
    stamp,
)
from dosadi_tui.worker.pages.reports import credibility_entries, reports_table
from dosadi_tui.worker.pages.summaries import listed
from sim.core.numbers import share
from sim.core.text import plural
from sim.events import (
    AuditBegan,
    AuditConcluded,
    ContagionTraced,
    RunawayBegan,
    RunawayEnded,
    SupervisionEvent,
    SupervisorDismissed,
    SurgeBegan,
)
from sim.views import AdminLogEntry, RunView, WorkType

_BAR_WIDTH = 20
_STEPS_SHOWN = 4


def runaway_entries(view: RunView, runaway: RunawayBegan) -> list[Entry]:
    cause = facts(
        ("Performance", f"{runaway.performance:.0%}"),
        ("Happiness", f"{runaway.happiness}"),
        ("Doubt", f"{runaway.doubt:.0%}, from a split vote or from evidence in conflict"),
    )
    over = of_kind(view.records.effects_of(runaway.id), RunawayEnded)
    until = over[0].tick if over else view.tick
    steps = of_kind(view.records.effects_of(runaway.task_id), SupervisionEvent)
    steps = [step for step in steps if step.tick <= until][-_STEPS_SHOWN:]
    return [
        *section("Its cost", listed(view, over, 1) or _cost_so_far(view, runaway)),
        *section("Its holder, when it began", cause),
        *section("Its last steps under the caps", listed(view, steps, _STEPS_SHOWN)),
    ]


def _cost_so_far(view: RunView, runaway: RunawayBegan) -> list[Entry]:
    task = view.tasks.get(runaway.task_id)
    if not (task and task.runaway):
        return []
    lost = f"{task.work_lost:,.1f} worker-days lost so far"
    return [
        entry(Span("It still runs: ", "bad"), f"{plural(task.tied_up, 'worker')} tied up, {lost}")
    ]


def audit_entries(view: RunView, audit: AuditBegan) -> list[Entry]:
    findings = of_kind(view.records.effects_of(audit.id), AuditConcluded)
    pending = audit.id in view.tasks
    reports = view.records.causes_of(audit, AdminLogEntry)
    suspect = next((each for each in reports if each.crew_id == audit.crew_id), None)
    return [
        *section(
            "Finding",
            listed(view, findings, 1),
            "The audit is under way." if pending else "None: the audit was never finished.",
        ),
        *section(
            "The report, beside its siblings" if reports[1:] else "The report",
            reports_table(view, reports, list(map(link_to, reports)), suspect),
        ),
    ]


def finding_entries(view: RunView, finding: AuditConcluded) -> list[Entry]:
    claimed, found = finding.claimed, finding.found
    bars = [
        (Span(label, "dim"), meter(share(hands, max(claimed, found)), _BAR_WIDTH), f"{hands:.1f}")
        for label, hands in (("By the report", claimed), ("By the audit", found))
    ]
    caution = aside("An auditor errs too, and the less able the more.")
    return [
        *section("Workers that the crew needs", [*grid(bars, right=(2,)), caution]),
        *_supervisor(view, finding),
    ]


def dismissal_entries(view: RunView, dismissal: SupervisorDismissed) -> list[Entry]:
    stays = aside("They stay in the crew as a worker, and their reports count for nothing.")
    return [stays, *_supervisor(view, dismissal)]


def _supervisor(view: RunView, event: AuditConcluded | SupervisorDismissed) -> list[Entry]:
    author = view.colonist(event.author)
    assert author
    standing = credibility_entries(view, author.id)
    entries = [
        entry(author.name, link=Link("colonist", author.id)),
        # A link from a page to itself would lead nowhere.
        *[each._replace(link=None) if each.link == link_to(event) else each for each in standing],
        entry("Their crew", link=Link("crew", event.crew_id)),
    ]
    return section("The supervisor", entries)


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
    limit = plural(surge.limit, "delegation")
    return [
        aside(f"Each is within its cap, but more than {limit} in that time are a surge."),
        *section("Where they came from", grid(bars, right=(2,))),
        *section("The delegations", listed(view, delegations, len(delegations))),
    ]


def chain_entries(view: RunView, over: ContagionTraced) -> list[Entry]:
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
