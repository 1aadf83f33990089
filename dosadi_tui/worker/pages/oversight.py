"""Runaways, audits and dismissals on their pages."""

import statistics

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.parts import (
    answer,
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
    RunawayBegan,
    RunawayEnded,
    SupervisionEvent,
    SupervisorDismissed,
)
from sim.views import COMPARABLE_WITHIN_TICKS, AdminLogEntry, RunView, whole_claim

_BAR_WIDTH = 20
_STEPS_SHOWN, _CLAIMS_SHOWN = 4, 7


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
        answer(f"{runaway.text}."),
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
        answer(f"{audit.text}."),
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


def verdict_entries(view: RunView, finding: AuditConcluded) -> list[Entry]:
    claimed, found = finding.claimed, finding.found
    bars = [
        (Span(label, "dim"), meter(share(hands, max(claimed, found)), _BAR_WIDTH), f"{hands:.1f}")
        for label, hands in (("By the report", claimed), ("By the audit", found))
    ]
    caution = aside("An auditor errs too, and the less able the more.")
    return [
        answer(f"{finding.text}."),
        *section("Workers that the crew needs", [*grid(bars, right=(2,)), caution]),
        *(_claims(view, finding) if finding.is_false else ()),
        *_supervisor(view, finding),
    ]


def dismissal_entries(view: RunView, dismissal: SupervisorDismissed) -> list[Entry]:
    stays = aside("They stay in the crew as a worker, and their reports count for nothing.")
    return [
        answer(f"{dismissal.text}."),
        stays,
        *_supervisor(view, dismissal),
        *_claims(view, dismissal),
    ]


def _claims(view: RunView, event: AuditConcluded | SupervisorDismissed) -> list[Entry]:
    """A supervisor's last reports before the event, each against those of the sibling crews."""
    earlier = [report for report in view.records.reports if report.tick <= event.tick]
    own = [each for each in earlier if each.author_agent_id == event.author][-_CLAIMS_SHOWN:]
    rows = []
    for report in own:
        siblings = [
            whole_claim(each)
            for each in earlier
            if each.work_type is report.work_type
            and each.crew_id != report.crew_id
            and abs(each.tick - report.tick) <= COMPARABLE_WITHIN_TICKS
        ]
        claim, usual = whole_claim(report), statistics.median(siblings) if siblings else 0
        against = (f"{usual:,.0f}", f"{claim / usual - 1:+z.0%}") if usual else ("–", "–")
        rows.append((stamp(report.tick), f"{claim:,.0f}", *against))
    head = ("", "Theirs", "Siblings'", "Gap")
    table = grid(rows, list(map(link_to, own)), head=head, right=(1, 2, 3))
    return section("The workers that their reports called for", table)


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
