"""A councillor's page: their marks, their weight factor by factor, and their ledger."""

from dosadi_tui.text.grades import PERFORMANCE, grade
from dosadi_tui.text.meters import trend_line
from dosadi_tui.text.page import Entry, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span, Text, join, line
from dosadi_tui.worker.pages.estimates import marks_section
from dosadi_tui.worker.pages.parts import (
    as_json,
    gauge,
    gone,
    link_to,
    stamp,
)
from dosadi_tui.worker.pages.records import record_page
from dosadi_tui.worker.pages.summaries import listed
from sim.core.text import plural
from sim.events import Event, Fired, Resigned, SupervisionEvent
from sim.views import DRIFTS, RIGHT_WITHIN, CouncillorView, RunView, field_label

_EVENTS_SHOWN, _TREND_DAYS = 6, 30


def councillor_page(view: RunView, councillor_id: str) -> Page:
    member = view.councillors.get(councillor_id)
    events = (e for e in view.records.newest_events() if e.subject == councillor_id)
    if member is None:
        leaving = next((event for event in events if isinstance(event, Fired | Resigned)), None)
        if leaving:
            return record_page(view, link_to(leaving))
        return gone("Councillor", "This councillor no longer sits on the council.")
    entries = (
        entry(join(_standing(member))),
        *_judgement(member),
        *_warning(member),
        *marks_section(view, member.id, until=view.tick),
        *section("Vote weight", _weight(member)),
        *section(f"Performance {member.performance:.0%}: {member.band}", _performance(member)),
        *section("Lately", listed(view, (e for e in events if _is_news(e)), _EVENTS_SHOWN)),
        *section(
            f"Happiness {member.happiness:.0f}: the ledger",
            _ledger(member),
            "Nothing has moved it yet.",
        ),
    )
    record = {
        "id": member.id,
        "name": member.name,
        "specialization": member.specialization,
        "status": member.status,
        "performance": {"overall": member.performance}
        | {name.lower(): score for name, score, _ in member.scores},
        "happiness": member.happiness,
        "vote_weight": member.weight.total,
        "weight_factors": member.weight_in_field,
        "ledger": member.ledger,
    }
    return Page(member.name, entries, as_json(record))


def _is_news(event: Event) -> bool:
    return not isinstance(event, SupervisionEvent) or event.risk not in ("low", "medium")


def _standing(member: CouncillorView) -> list[Text]:
    probation = ""
    if member.probation_days is not None:
        probation = (
            f"{plural(member.probation_days, 'day')}, {plural(member.probation_tasks, 'task')}"
        )
    return [
        f"{'Senior councillor' if member.senior else 'Councillor'} for {_field(member)}",
        Span(member.status.value, "good" if member.status == "active" else "warn"),
        probation,
        Span("on vacation", "warn") if member.away_days else "",
        Span("burnt out", "bad") if member.burnt_out else "",
    ]


def _field(member: CouncillorView) -> str:
    """The work that they know, or the name of a field that has none."""
    return field_label(member.specialization)


def _judgement(member: CouncillorView) -> list[Entry]:
    """Who makes their estimates, and how those have fared."""
    source = member.source
    entries = [entry("Their estimates come from ", Span(source, "accent"))] if source else []
    if right := member.right_lately:
        count = f"{sum(right)} of their last {plural(len(right), 'estimate')}"
        entries.append(entry(f"Right to within {RIGHT_WITHIN:.0%} in {count}"))
    return entries


def _warning(member: CouncillorView) -> list[Entry]:
    if member.warning is None:
        return []
    text = f"▲ Under a {'final warning' if member.warning.final else 'warning'}"
    return [entry(Span(text, "bad"), link=link_to(member.warning.record))]


def _weight(member: CouncillorView) -> list[Entry]:
    factors, own = member.weight, member.weight_in_field
    light = member.on_probation or member.light_vote
    rows: list[tuple[str, Text, Text]] = [
        (
            " ",
            f"{factors.base:.2f}",
            "base weight, lowered by probation" if light else "base weight",
        ),
        ("×", f"{factors.performance:.2f}", f"for performance of {member.performance:.0%}"),
        ("×", f"{factors.happiness:.2f}", f"for happiness of {member.happiness:.0f}"),
    ]
    if factors.boost:
        rows.append(("+", f"{factors.boost:.2f}", "by a dynamic rule"))
    if factors.cap is not None:
        rows.append(("≤", f"{factors.cap:.2f}", "the cap in force"))
    rows += [
        ("=", Span(f"{factors.total:.2f}", "accent strong"), Span("on most votes", "strong")),
        (
            "=",
            f"{own.total:.2f}",
            f"on {_field(member)}, with a bonus of × {own.bonus:g}",
        ),
    ]
    return grid(rows, right=(1,))


def _performance(member: CouncillorView) -> list[Entry]:
    return facts(
        *[
            (name, line(gauge(score, grade(score, PERFORMANCE)), Span(f"  × {weight:g}", "dim")))
            for name, score, weight in member.scores
        ],
        (f"{_TREND_DAYS} days", trend_line(member.trend, min(len(member.trend), _TREND_DAYS))),
        ("Tasks", f"{member.success_count:,} of {member.task_count:,} succeeded"),
        ("Votes", f"{member.wins:,} won, {member.losses:,} lost"),
    )


def _ledger(member: CouncillorView) -> list[Entry]:
    changes = member.ledger[::-1]
    rows = [
        (
            stamp(change.tick),
            Span(f"{change.change:+.1f}", "good" if change.change >= 0 else "bad"),
            f"{change.happiness:.0f}",
            Span(change.reason, "dim" if change.event in DRIFTS else ""),
        )
        for change in changes
    ]
    causes = [link_to(change.caused_by[0]) if change.caused_by else None for change in changes]
    return grid(rows, causes, right=(1, 2))
