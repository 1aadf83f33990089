"""Pages for records: a report, a vote, an event. Each leads on to its causes and its effects."""

import math

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span, join
from dosadi_tui.worker.pages.parts import (
    as_json,
    gauge,
    gone,
    link_to,
    listed,
    reported_share,
    stamp,
    summary,
    vote_result,
)
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WORK_NAMES, WorkType
from sim.core.clock import day_of, when
from sim.core.numbers import share
from sim.core.records import Event, Record
from sim.core.text import plural
from sim.council.records import GraveyardRecord, HappinessChange, Vote
from sim.simulation import Simulation

_MOST_LISTED = 40
_MOST_QUIET_REPORTS = 1000
_SAID_ALREADY = ("timestamp", "tick", "risk_level", "event_id")


def record_page(simulation: Simulation, link: Link) -> Page:
    history = simulation.history
    record = history.get(link.id)
    if record is None:
        return gone("Aged out", "This record is no longer among those that are kept.", link.tick)
    title, entries = _describe(simulation, record)
    causes = _causes(simulation, record)
    entries += section("Because of", causes)
    entries += section("Led to", listed(history.effects_of(link.id), _MOST_LISTED))
    entries += section(
        "Repeats", listed(filter(None, map(history.get, link.repeats)), _MOST_LISTED)
    )
    raw: object = record
    if isinstance(record, Event):
        details = [
            (_words(k), _value(v)) for k, v in record.details.items() if k not in _SAID_ALREADY
        ]
        entries += section("About", _subject(simulation, record.subject))
        entries += section("Details", facts(*details))
        raw = record.details if record.kind == "supervision" else record
    return Page(title, tuple(entries), as_json(raw), start=causes[0].link if causes else None)


def _describe(simulation: Simulation, record: Record) -> tuple[str, list[Entry]]:
    match record:
        case AdminLogEntry():
            return f"Report on {record.crew_label}", _report(record)
        case Vote():
            return "Vote", vote_entries(record)
        case Event():
            return record.kind.replace("_", " ").capitalize(), _event(record)
        case HappinessChange():
            about = facts(("When", when(record.tick)), ("Left it at", f"{record.happiness:.0f}"))
            who = _subject(simulation, record.councillor_id)
            return "Happiness", [entry(summary(record)), entry(), *about, *section("About", who)]
    assert isinstance(record, GraveyardRecord)
    about = facts(
        ("When", when(record.tick)),
        ("Votes", f"{record.wins:,} won, {record.losses:,} lost, of {record.total_votes:,}"),
        *[(_words(key), _value(value)) for key, value in record.final_metrics.items()],
    )
    return f"Grave of {record.councillor_name}", [
        entry(Span(record.reason, "strong")),
        entry(),
        *about,
    ]


def _causes(simulation: Simulation, record: Record) -> list[Entry]:
    links = list(dict.fromkeys(getattr(record, "caused_by", ())))
    rows = []
    for link in links:
        cause = simulation.history.get(link.id)
        aged = Span(f"{link.id} has aged out; a rewind reaches it", "dim")
        rows.append((stamp(link.tick), summary(cause) if cause else aged))
    return grid(rows, list(map(link_to, links)))


def _report(report: AdminLogEntry) -> list[Entry]:
    def count(words: str, metric: str, flag: str = "") -> tuple[Span, str, Line, Span]:
        flagged = report.flags.get(flag)
        part = gauge(reported_share(report, metric), "warn" if flagged else "accent")
        return (
            Span(words, "dim"),
            f"{report.metrics[metric]:,.0f}",
            part,
            Span(f"▲ {flag}" if flagged else "", "warn"),
        )

    counts = [
        count("Strained", "episodes_strain", "strain_high"),
        count("Long queue", "episodes_queue_issues", "queue_chronic"),
        count("Incidents", "episodes_incidents"),
    ]
    seen = plural(int(report.metrics["episodes_work_related"]), "work episode")
    work = report.work_type
    return [
        *[entry(Span(note, "strong")) for note in report.notes.values()],
        entry(Span(f"Covers {when(report.tick_start)} to {when(report.tick_end)}.", "dim")),
        *section(f"Of {seen}", grid(counts, right=(1,))),
        *section(
            "From",
            [
                entry(
                    f"Crew {report.crew_label}, {report.crew_size} strong",
                    link=Link("crew", report.crew_id),
                ),
                entry(
                    f"{report.author_name}, its supervisor",
                    link=Link("colonist", report.author_agent_id),
                ),
                entry(f"{work.label} as a whole", link=Link("work", work.value)),
            ],
        ),
    ]


def vote_entries(vote: Vote, link: Link | None = None) -> list[Entry]:
    total = math.fsum(vote.tally.values())
    tally = [
        (
            Span(option, "accent strong" if option == vote.winner else ""),
            meter(share(sum_, total), 20, "accent" if option == vote.winner else "dim"),
            f"{sum_:.2f}",
        )
        for option, sum_ in vote.tally.items()
    ]
    ballots = [
        (
            ballot.councillor,
            Span(ballot.choice, "accent" if ballot.choice == vote.winner else "warn"),
            f"{ballot.weight:.2f}",
            f"{ballot.confidence:.0%}",
            f"{ballot.weight * ballot.confidence:.2f}",
        )
        for ballot in vote.ballots
    ]
    return [
        entry(Span(vote.question, "strong"), link=link),
        entry(Span(f"{when(vote.tick).capitalize()}: ", "dim"), vote_result(vote)),
        entry(),
        *grid(tally, right=(2,)),
        entry(),
        *grid(
            ballots,
            [Link("councillor", ballot.councillor_id) for ballot in vote.ballots],
            head=("Ballot", "For", "Weight", "Sure", "Counts"),
            right=(2, 3, 4),
        ),
    ]


def _event(event: Event) -> list[Entry]:
    risk = Span(f"{event.risk} risk", "warn" if event.risk == "medium" else "bad")
    moment = Span(when(event.tick).capitalize(), "dim")
    return [
        entry(Span(event.text, "strong")),
        entry(join([moment, risk if event.risk != "low" else ""])),
    ]


def _subject(simulation: Simulation, subject: str) -> list[Entry]:
    if subject in WORK_NAMES:
        return [entry(WorkType(subject).label, link=Link("work", subject))]
    member = simulation.world.council.by_id(subject)
    return [entry(member.name, link=Link("councillor", subject))] if member else []


def _words(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _value(value: object) -> str:
    return f"{round(value, 3):,g}" if isinstance(value, float) else str(value)


def quiet_day_page(simulation: Simulation, link: Link) -> Page:
    day = day_of(link.tick or 0)
    kept = simulation.history.reports
    reports = [each for each in kept if day_of(each.tick) == day and not each.flagged]
    if not reports:
        return gone("Aged out", f"The reports of day {day} are no longer kept.", link.tick)
    shown = reports[:_MOST_QUIET_REPORTS]
    rows = [
        (
            report.crew_label,
            Span(report.author_name, "dim"),
            f"{reported_share(report, 'episodes_strain'):.0%}",
            f"{reported_share(report, 'episodes_queue_issues'):.0%}",
            f"{report.metrics['episodes_incidents']:.0f}",
        )
        for report in shown
    ]
    first = f" The first {len(shown):,}:" if len(shown) < len(reports) else ""
    head = ("Crew", "Author", "Strain", "Queue", "Incidents")
    entries = (
        entry(Span(f"{plural(len(reports), 'report')} raised no flag.", "strong"), first),
        entry(),
        *grid(rows, list(map(link_to, shown)), head=head, right=(2, 3, 4)),
    )
    return Page(f"Quiet reports of day {day}", entries, as_json(shown[:_MOST_LISTED]))
