"""A councillor's page: how they are and why, their forecasts, weight, marks and ledger."""

from dosadi_tui.text.grades import HAPPINESS, PERFORMANCE, grade
from dosadi_tui.text.meters import trend_line
from dosadi_tui.text.page import Entry, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span, Text, join, line
from dosadi_tui.worker.pages.estimates import marks_section
from dosadi_tui.worker.pages.forecasts import forecasts_table, newest_forecasts, record_in_words
from dosadi_tui.worker.pages.parts import (
    answer,
    as_json,
    aside,
    gauge,
    gone,
    link_to,
    stamp,
)
from dosadi_tui.worker.pages.records import record_page
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import and_list, in_screen_words
from sim.core.numbers import mean
from sim.core.text import capital, plural
from sim.events import Event, Fired, Resigned, SupervisionEvent
from sim.views import DRIFTS, RIGHT_WITHIN, CouncillorView, RunView, field_label

_EVENTS_SHOWN, _FORECASTS_SHOWN, _TREND_DAYS = 6, 4, 30
_MOODS = {
    "vote_ignored": "outvoted",
    "vote_won": "won a vote",
    "task_success": "passed a review",
    "task_failure": "failed a review",
    "criticism": "criticised",
    "praise": "praised",
    "colleague_fired": "saw a colleague fired",
    "new_colleague": "gained a colleague",
    "deadline_missed": "missed a deadline",
    "bug_in_production": "botched a handover",
    "decay": "worn down by the days",
    "recovery": "recovered with the days",
}
"""The causes in a ledger, where their own names will not do."""


def councillor_page(view: RunView, councillor_id: str) -> Page:
    member = view.councillors.get(councillor_id)
    events = (e for e in view.records.newest_events() if e.subject == councillor_id)
    if member is None:
        leaving = next((event for event in events if isinstance(event, Fired | Resigned)), None)
        if leaving:
            return record_page(view, link_to(leaving))
        return gone("Councillor", "This councillor no longer sits on the council.")
    mood = section(f"Happiness {member.happiness:.0f}: what moved it lately", _moods(member))
    work = [
        *section(f"Performance {member.performance:.0%}: {member.band}", _performance(member)),
        *marks_section(view, member.id, until=view.tick),
    ]
    standing = [*_forecasts(view, member), *section("Vote weight", _weight(member))]
    if _is_unhappy(member):
        sentence, evidence = _why_unhappy(view, member), [*mood, *standing, *work]
    elif member.performance < PERFORMANCE.warn or member.warning:
        sentence, evidence = _why_failing(view, member), [*work, *standing, *mood]
    else:
        sentence, evidence = _why_heard(view, member), [*standing, *work, *mood]
    entries = (
        answer(sentence),
        entry(join(_standing(member))),
        *_warning(view, member),
        *_judgement(view, member),
        *evidence,
        *section("Lately", listed(view, (e for e in events if _is_news(e)), _EVENTS_SHOWN)),
        *section("The ledger of their happiness", _ledger(view, member)),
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
    rank = "Senior councillor" if member.senior else "Councillor"
    return [
        f"{rank} for {field_label(member.specialization)}",
        Span(member.status.value, "good" if member.status == "active" else "warn"),
        probation,
        Span("on vacation", "warn") if member.away_days else "",
        Span("burnt out", "bad") if member.burnt_out else "",
    ]


def _judgement(view: RunView, member: CouncillorView) -> list[Entry]:
    """Who makes their estimates, and how those have fared."""
    source = member.source
    entries = [entry("Their estimates come from ", Span(source, "accent"))] if source else []
    return [*entries, entry(capital(_estimates(view, member)))] if member.right_lately else entries


def _estimates(view: RunView, member: CouncillorView) -> str:
    right = member.right_lately
    count = f"{sum(right)} of their last {plural(len(right), 'estimate')}"
    if view.has_forecasts:
        return f"clearly better than “nothing will change” in {count}"
    return f"right to within {RIGHT_WITHIN:.0%} in {count}"


def _warning(view: RunView, member: CouncillorView) -> list[Entry]:
    if member.warning is None:
        return []
    text = f"▲ Under a {'final warning' if member.warning.final else 'warning'}"
    if isinstance(event := view.records.get(member.warning.record.id), Event):
        text += f": {event.text.rpartition('warning: ')[2]}"
    return [entry(Span(text, "bad"), link=link_to(member.warning.record))]


def _is_unhappy(member: CouncillorView) -> bool:
    """If their performance is poor too, then only if their mood is the graver trouble."""
    mood, work = grade(member.happiness, HAPPINESS, ""), grade(member.performance, PERFORMANCE, "")
    return bool(mood) and (mood == "bad" or work != "bad")


def _why_unhappy(view: RunView, member: CouncillorView) -> str:
    cause, count, points = next(iter(_causes_of_mood(member)), ("", 0, 0.0))
    if points >= 0:
        return f"Unhappy, at {member.happiness:.0f}, though nothing has lowered that lately."
    cost = f"which cost {-points:.0f} points lately"
    if cause == "vote_ignored" and not view.council.competitive:
        ballots = plural(member.wins + member.losses, "split ballot")
        return f"Unhappy: outvoted in {member.losses:,} of {ballots}, {cost}."
    times = "" if cause in DRIFTS or count == 1 else f" {count} times"
    return f"Unhappy: {_mood_words(cause)}{times}, {cost}."


def _mood_words(cause: str) -> str:
    return _MOODS.get(cause, cause.replace("_", " "))


def _why_failing(view: RunView, member: CouncillorView) -> str:
    part, score, _ = max(member.scores, key=lambda each: (1 - each[1]) * each[2])
    head = "Under a warning" if member.warning else "Performing poorly"
    marks = f", and they were {_estimates(view, member)}" if member.right_lately else ""
    worst = f"{part.lower()} of {score:.0%} costs them most"
    return f"{head}, with performance at {member.performance:.0%}: {worst}{marks}."


def _why_heard(view: RunView, member: CouncillorView) -> str:
    if not member.available:
        why = "suspended" if member.suspended else "on vacation"
        return f"Not voting: {why}, with performance {member.performance:.0%}."
    usual = mean(each.weight.total for each in view.councillors.values())
    return (
        f"In good standing: performance of {member.performance:.0%} and happiness of "
        f"{member.happiness:.0f} give their vote a weight of {member.weight.total:.2f}, against "
        f"the council's mean of {usual:.2f}."
    )


def _causes_of_mood(member: CouncillorView) -> list[tuple[str, int, float]]:
    """Each kind of line in their ledger, with its count and its points, the worst first."""
    changes: dict[str, list[float]] = {}
    for change in member.ledger:
        changes.setdefault(change.event, []).append(change.change)
    causes = ((cause, len(points), sum(points)) for cause, points in changes.items())
    return sorted(causes, key=lambda each: each[2])


def _moods(member: CouncillorView) -> list[Entry]:
    rows = [
        (
            Span(f"{points:+z.0f}", "good" if points >= 0 else "bad"),
            capital(_mood_words(cause)),
            Span(plural(count, "day" if cause in DRIFTS else "time"), "dim"),
        )
        for cause, count, points in _causes_of_mood(member)
    ]
    return grid(rows, right=(0,))


def _forecasts(view: RunView, member: CouncillorView) -> list[Entry]:
    if not view.has_forecasts:
        return []
    own = [each for each in newest_forecasts(view) if each.councillor_id == member.id]
    hits, beat = sum(member.forecasts), and_list([work.label for work in member.beat])
    believed = f"; the next would be believed {view.belief_in(member.id):.0%}"
    record = record_in_words(hits, len(member.forecasts) - hits) + believed
    entries = [entry(capital(record)), *forecasts_table(view, own[:_FORECASTS_SHOWN])]
    if not beat:
        return section("Their beat", [aside("None: their field covers no work.")])
    return section(f"Their beat: {beat}", entries)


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
            f"on {field_label(member.specialization)}, with a bonus of × {own.bonus:g}",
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


def _ledger(view: RunView, member: CouncillorView) -> list[Entry]:
    changes = member.ledger[::-1]
    rows = [
        (
            stamp(change.tick),
            Span(f"{change.change:+.1f}", "good" if change.change >= 0 else "bad"),
            f"{change.happiness:.0f}",
            Span(in_screen_words(view, change.reason), "dim" if change.event in DRIFTS else ""),
        )
        for change in changes
    ]
    causes = [link_to(change.caused_by[0]) if change.caused_by else None for change in changes]
    return grid(rows, causes, right=(1, 2))
