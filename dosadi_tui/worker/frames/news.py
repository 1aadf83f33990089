"""The dashboard's two lines of news: the councillors' forecasts, and what an overseer does."""

from collections.abc import Sequence
from itertools import islice

from dosadi_tui.protocol.frames import NewsRow
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Span, line
from sim import commands
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, short_when
from sim.core.text import plural
from sim.events import ForecastSettled
from sim.views import CrewPlace, RunView, WarningView, WorkType

_SETTLED_DAYS = 2
_DEEDS_SHOWN = 12
_VERDICTS = {
    True: ("✓", "came true", "was right", "good"),
    False: ("✕", "was a false alarm", "was wrong", "dim"),
    None: ("·", "went untested", "untested", "dim"),
}
_DONE = {"inspect": "inspects", "audit": "audits", "dismiss": "dismisses the head of"}


def forecasts(view: RunView) -> tuple[NewsRow, ...] | None:
    """Those that wait, and those settled lately, the latest news first. None before model 3."""
    if (waiting := view.activity.warnings()) is None:
        return None
    settled = view.records.since(view.tick - _SETTLED_DAYS * TICKS_PER_DAY, ForecastSettled)
    news = [(each.record.tick, _warning(each, view.tick)) for each in waiting]
    news += [(each.tick, _verdict(each)) for each in reversed(settled)]
    return tuple(row for _, row in sorted(news, key=lambda each: -each[0]))


def _warning(warning: WarningView, now: int) -> NewsRow:
    hours, work = round((warning.starts - now) / TICKS_PER_HOUR), warning.work_type
    days = max(1, round(hours / 24))
    when = (
        f"in {plural(days, 'day')}" if hours >= 12 else f"in {hours} h" if hours > 0 else "due now"
    )
    soon = f"{days} d" if hours >= 12 else when.removeprefix("in ").removeprefix("due ")
    return NewsRow(
        warning.record.id,
        line(Span(f"» {warning.by} warns: {work.label}, {when}", "warn strong")),
        Link("record", warning.record.id, warning.record.tick),
        work.value,
        tuple(
            Span(f"» {text}", "warn strong")
            for text in (f"{warning.by}: {when}", f"{warning.by}: {soon}", soon)
        ),
    )


def _verdict(settled: ForecastSettled) -> NewsRow:
    (sign, verdict, brief, tone), work = _VERDICTS[settled.hit], WorkType(settled.subject)
    return NewsRow(
        settled.forecast.id,
        line(Span(f"{sign} {settled.by}'s warning for {work.label} {verdict}", tone)),
        Link("record", settled.forecast.id, settled.forecast.tick),
        work.value,
        (Span(f"{sign} {settled.by} {brief}", tone), Span(f"{sign} {settled.by}", tone)),
    )


def overseer_deeds(journal: Sequence[commands.Entry], now: int) -> tuple[NewsRow, ...]:
    """An overseer's latest commands, newest first."""
    own = (
        (at, journal[at])
        for at in reversed(range(len(journal)))
        if journal[at].by_overseer and journal[at].tick <= now
    )
    rows = []
    for at, entry in islice(own, _DEEDS_SHOWN):
        words, link = _deed(entry.command)
        when = Span(f"{short_when(entry.tick)} ", "dim")
        rows.append(NewsRow(str(at), line(when, words), link))
    return tuple(rows)


def _deed(command: commands.Command) -> tuple[Span, Link]:
    match command:
        case commands.CrewCommand(crew=name):
            crew = CrewPlace.named(name)
            return Span(f"{_DONE[command.do]} {crew.label}"), Link("crew", crew.id)
        case commands.Quarantine(on=on, hours=hours):
            work = WorkType(command.work_type)
            text = f"quarantines {work.label}{_for(hours)}" if on else f"reopens {work.label}"
            return Span(text, "warn strong" if on else ""), Link("work", work.value)
        case commands.Lockdown(on=on, hours=hours):
            text = f"locks down{_for(hours)}" if on else "lifts the lockdown"
            return Span(text, "bad strong" if on else ""), Link("lockdown", "")
    return Span(f"{command.do}s an order"), Link("lockdown", "")


def _for(hours: float | None) -> str:
    return f" for {hours:g} h" if hours else ""
