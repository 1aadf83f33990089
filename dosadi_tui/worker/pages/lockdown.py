"""The lockdown's page: who threw it, why and at what cost; a surge's evidence; other stops."""

import math
from collections import Counter

from dosadi_tui.text.grades import GAUGE, MORALE, STRESS, UNMET, Limits, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.worker.frames import lockdown
from dosadi_tui.worker.frames.surge import SurgeEvidence, evidence_in
from dosadi_tui.worker.pages.parts import and_more, answer, aside, stamp
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.work import task_entry
from dosadi_tui.worker.wording import and_list, duration, worker_days
from sim.core.clock import day_of, when
from sim.core.text import capital, plural, printable
from sim.events import ContagionTraced, CrewInspected, SurgeBegan, SurgeEnded, SwitchThrown
from sim.views import WORK_TYPES, RunView, Stoppage

_ROWS_SHOWN = 8
_REASON_SHOWN = 120
_DAYS_OF_RECOVERY = 60


def lockdown_page(view: RunView, link: Link) -> Page:
    """The page of the stop that the link's tick names, or else of the present or latest one."""
    named = [stop for stop in view.stops if stop.since == link.tick]
    named = [stop for stop in named if (stop.work_type or "") == link.id]
    on = [stop for stop in view.stops if stop.on]
    stop = next(reversed(named or [s for s in on if not s.work_type] or on or view.stops), None)
    evidence = evidence_in(view)
    surge = _surge(view, evidence) if evidence.calls_for_answer and not named else []
    if stop:
        about = section(_name(stop), _stop(view, stop)) if surge else _stop(view, stop)
    else:
        about = [] if surge else _no_stop(view)
    alerts = reversed(view.records.alerts)
    surges = (
        each for each in alerts if isinstance(each, SurgeBegan | SurgeEnded | ContagionTraced)
    )
    throws = (each for each in view.records.newest_events() if isinstance(each, SwitchThrown))
    entries = (
        *surge,
        *about,
        *section("Other stops", _others([each for each in view.stops if each is not stop])),
        *section("Surges", listed(view, surges, _ROWS_SHOWN)),
        *section("The switch", listed(view, throws, _ROWS_SHOWN)),
    )
    return Page(_name(stop) if stop and not surge else "Lockdown", entries)


def _no_stop(view: RunView) -> list[Entry]:
    cost = worker_days(view.outlook.lockdown_cost)
    return [
        answer(f"Work has never been stopped. A lockdown leaves {cost} undone a day."),
        aside("In one nobody works, eats, drinks, reports or votes, but the clock goes on."),
    ]


def _name(stop: Stoppage) -> str:
    return capital(stop.name.removeprefix("the "))


def _stop(view: RunView, stop: Stoppage) -> list[Entry]:
    lasted = duration((view.tick if stop.on else stop.until or 0) - stop.since)
    who = _who(stop.by)
    did = f"quarantined {stop.work_type.label}" if stop.work_type else "stopped all work"
    why = (
        f": {printable(stop.reason, _REASON_SHOWN).rstrip('.')}"
        if stop.reason
        else ", and gave no reason"
    )
    lost = "not counted, as it was saved by an older version"
    if stop.lost is not None:
        lost = f"{worker_days(stop.lost)} of work, never to be done"
    waiting = f"{worker_days(stop.behind)}, lost too unless hands catch up"
    holds = and_list(lockdown.held_by_lockdown(view))
    if stop.work_type:
        holds = plural(view.work[stop.work_type].staff, "worker")
    tasks = [task for task in view.tasks.values() if stop.work_type in (None, task.work_type)]
    return [
        answer(f"{capital(who)} {'has ' * stop.on}{did} for {lasted}{why}."),
        entry(),
        *facts(
            ("Why", stop.reason if len(stop.reason) > _REASON_SHOWN else ""),
            ("Thrown", f"{when(stop.since)}, by {who}"),
            ("Ends" if stop.on else "Lifted", _ending(view, stop)),
            ("Lost so far" if stop.on or round(stop.behind) else "Lost", lost),
            ("Still behind", waiting if round(stop.behind) else ""),
            ("Holds", holds if stop.on else ""),
        ),
        *section("Tasks held", [task_entry(view, task) for task in tasks] if stop.on else []),
        *_recovery(view, stop),
    ]


def _who(by: str) -> str:
    return {"timeline": "the scenario", "breakpoint": "a breakpoint"}.get(by, by)


def _ending(view: RunView, stop: Stoppage) -> str:
    if stop.until is None:
        return "only when somebody lifts it"
    if stop.on:
        return f"by itself on {when(stop.until)}; it {lockdown.countdown(view, stop)}"
    by = f"by {_who(stop.lifted_by)}" if stop.lifted_by else "as its hours were up"
    return f"{when(stop.until)}, {by}"


def _recovery(view: RunView, stop: Stoppage) -> list[Entry]:
    """Each figure on the eve of the stop, at its worst since, and now."""
    eve = day_of(stop.since)
    if not 0 < view.day - eve <= _DAYS_OF_RECOVERY:
        return []
    works = [stop.work_type] if stop.work_type else WORK_TYPES
    unmet = f"unmet_{stop.work_type}" if stop.work_type else "unmet"
    measures: list[tuple[str, str, Limits]] = [
        (f"Unmet in {stop.work_type.label}" if stop.work_type else "Unmet work", unmet, UNMET),
        *((f"{work.label} gauge", work.gauge, GAUGE) for work in works),
        ("Stress", "stress", STRESS),
        ("Morale", "morale", MORALE),
    ]
    rows: list[list[Text]] = []
    ailing = []
    for label, series, limits in measures:
        recorded = view.records.series(series, view.day - eve + 1)
        before = recorded[0] if eve else math.nan  # An older save lacks some figures.
        days = [day for day in recorded if not math.isnan(day)]
        days += [view.work[work].level for work in works if work.gauge == series]
        if days:
            worst, tone = (max if limits.bad > limits.warn else min)(days), grade(days[-1], limits)
            was = "" if math.isnan(before) else f"{before:.0%}"
            rows.append([label, was, f"{worst:.0%}", Span(f"{days[-1]:.0%}", tone)])
            if tone not in ("good", grade(before, limits)):
                ailing.append("gauges" if limits is GAUGE else label.lower())
    head = ("", "Before", "Worst", "Now")
    table = grid(rows, head=head, right=(1, 2, 3))
    if stop.on:
        return section("The colony", table)
    ailing = [*dict.fromkeys(ailing), *["backlog"] * lockdown.is_recovering(view, stop)]
    verdict = f"Not yet as before: {and_list(ailing)}." if ailing else "The colony has recovered."
    return section("Recovery", [entry(Span(verdict, "warn" if ailing else "good")), *table])


def _surge(view: RunView, evidence: SurgeEvidence) -> list[Entry]:
    handoffs, settings = evidence.unanswered, view.settings
    gave = Counter([each.giver.work_type for each in handoffs])
    took = Counter([each.taker.work_type for each in handoffs])
    reached = [work for work in WORK_TYPES if gave[work] or took[work]]
    rows = []
    for work in reached:
        crews = sum([crew.work_type is work for crew in evidence.givers])
        of_all = f"{crews:,} of {view.activity.crew_counts[work]:,}"
        rows.append([work.label, f"{gave[work]:,}", of_all, f"{took[work]:,}"])
    links = [Link("work", work.value) for work in reached]
    spread = grid(rows, links, head=("", "Handed on", "By crews", "Was handed"), right=(1, 2, 3))
    oldest = min((each.tick for each in evidence.checks), default=view.tick)
    found = listed(view, reversed(view.records.since(oldest - 1, CrewInspected)), _ROWS_SHOWN)
    odds = aside(
        f"An inspection finds {settings.inspections.finds:.0%} of spoilt crews, and wrongly "
        f"accuses {settings.inspections.accuses:.0%} of sound ones."
    )
    delay = settings.contagion.quarantine_delay_hours
    slow = f" A quarantine takes {delay:g} h to begin, and leaks." if delay else ""
    lasting = aside(
        "A day's wait is priced by the crews seen to hand it on; the harm grows as it spreads. "
        f"A stop's hours are those in which nearly all crews forget an instruction.{slow}"
    )
    handed_on = (view.records.get(each.id) for each in reversed(view.recent_delegations()))
    heading = (evidence.again or "A surge") if view.outlook.surging else "Spoilt work was found"
    return [
        answer(f"{heading}: {', '.join(filter(None, evidence.spread))}."),
        *section("The price of each answer", [*facts(*lockdown.prices(view, evidence)), lasting]),
        *section("Its spread", spread),
        *section("Inspections", [*found, odds] if view.activity.checks_left is not None else []),
        *section("Handed on lately", listed(view, filter(None, handed_on), _ROWS_SHOWN)),
    ]


def _others(stops: list[Stoppage]) -> list[Entry]:
    shown = stops[::-1][:_ROWS_SHOWN]
    rows: list[list[Text]] = [
        [
            stamp(stop.since),
            stop.work_type.label if stop.work_type else "all work",
            Span("on", "warn") if stop.on else duration((stop.until or 0) - stop.since),
            "" if stop.lost is None else f"{stop.lost:,.0f}",
            _who(stop.by),
            stop.reason,
        ]
        for stop in shown
    ]
    links = [Link("lockdown", str(stop.work_type or ""), stop.since) for stop in shown]
    head = ("Thrown", "Stopped", "For", "Worker-days lost", "By", "Why")
    return [*grid(rows, links, head=head, right=(3,)), *and_more(len(stops) - len(shown))]
