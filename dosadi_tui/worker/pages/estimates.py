"""From the briefing to an estimate, and on to the mark that the next day's reports give it."""

from collections.abc import Mapping, Sequence
from itertools import islice

from dosadi_tui.text.grades import GAUGE, Limits, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, grid, section
from dosadi_tui.text.spans import Span, Text, join, line
from dosadi_tui.worker.pages.forecasts import authors_of
from dosadi_tui.worker.pages.parts import (
    aged_out,
    answer,
    as_json,
    aside,
    gauge,
    link_to,
    of_kind,
)
from dosadi_tui.worker.pages.summaries import mark_and_verdict
from sim.core.clock import day_of, when
from sim.core.numbers import share
from sim.events import CouncilBriefed, ForecastMade
from sim.views import SURPLUS_COUNTS, WORK_TYPES, Estimate, EstimateMark, Hands, RunView

_MARKS_SHOWN = 10
_UNCHANGED = "“nothing will change”"
_WORK_LABELS = tuple(work.label for work in WORK_TYPES)
_GAP = Limits(0.15, 0.4)
_NOTHING = Span("–", "dim")


def briefing_entries(_: RunView, briefing: CouncilBriefed) -> list[Entry]:
    needed, staff, levels = briefing.needed, briefing.staff, briefing.gauges
    rows = [
        (
            work.label,
            gauge(levels[work], grade(levels[work], GAUGE)),
            f"{staff[work]:,}",
            f"{needed[work]:,.0f}",
            _shortfall(needed[work], staff[work]),
        )
        for work in WORK_TYPES
    ]
    return [
        answer(f"{briefing.text}."),
        entry(),
        *grid(rows, head=("Work", "Gauge", "Staff", "Needs", ""), right=(2, 3)),
        aside("Each councillor starts from these figures, and errs in their own way."),
    ]


def estimate_entries(view: RunView, estimate: Estimate) -> list[Entry]:
    columns = {"Staff": _cells(_staff_at(view, estimate), "dim")}
    columns["Estimate"] = _cells(estimate.hands, "strong")
    for mark in of_kind(view.records.effects_of(estimate.id), EstimateMark):
        columns |= {"Later": _cells(mark.reported), "Out by": _errors(mark)}
    return [
        answer(_estimate_answer(view, estimate)),
        aside(when(estimate.tick).capitalize()),
        entry(),
        *_row_for_each_work(columns),
        *section("Made by", source_entries(estimate)),
    ]


def mark_entries(view: RunView, mark: EstimateMark) -> list[Entry]:
    zero_at, pass_mark = view.settings.estimates.zero_mark_at, view.settings.tasks.pass_mark
    columns = {
        "Estimate": _cells(mark.estimated, "strong"),
        "Reported": _cells(mark.reported),
        "Out by": _errors(mark),
    }
    if not mark.estimated:
        why, rule = "they abstained", "An abstention is marked 0."
    elif mark.miss is None:
        both = mark.estimated.keys() & mark.reported.keys()
        gaps = {w: _gap(mark.estimated[w], mark.reported[w]) for w in WORK_TYPES if w in both}
        worst = max(gaps, key=lambda work: abs(gaps[work]))
        why = f"it was furthest out on {worst.label}, by {gaps[worst]:+z.0%}"
        rule = f"A mark falls to 0 as the typical error nears {zero_at:.0%}."
    else:
        estimates = view.records.causes_of(mark, Estimate)
        columns = {
            "Staff": _cells(_staff_at(view, estimates[0]) if estimates else {}, "dim")
        } | columns
        why = f"its worst miss was {mark.miss:.0%}, against {mark.miss_unchanged:.0%} for "
        why += _UNCHANGED
        rule = (
            "A miss is the share of the reported need that a work type is left short of; too many "
            f"hands count {SURPLUS_COUNTS:.0%} as much. To say {_UNCHANGED} is to keep the staff "
            "as it was. Missing by as much as that is marked 0, and by half as much 100%."
        )
    verdict = f"{'passes' if mark.passed else 'fails'} at {mark.mark:.0%}"
    return [
        answer(f"{mark.name}'s estimate {verdict}: {why}."),
        aside(when(mark.tick).capitalize()),
        entry(),
        *_row_for_each_work(columns),
        aside(f"{rule} It passes from {pass_mark:.0%}, and goes by the reports, true or not."),
    ]


def briefing_before(view: RunView, tick: int) -> CouncilBriefed | None:
    """That of the meeting on the day of `tick`."""
    briefings = of_kind(reversed(view.records.events), CouncilBriefed)
    return next((b for b in briefings if b.tick <= tick and day_of(b.tick) == day_of(tick)), None)


def estimates_table(view: RunView, estimates: Sequence[Estimate]) -> list[Entry]:
    """Of one meeting, under the staff of that moment. Those well above it stand out."""
    staff = _staff_at(view, estimates[0])
    rows: list[list[Text]] = [[Span("Staff", "dim"), *_cells(staff, "dim")]]
    for estimate in estimates:
        cells = [_against_staff(estimate.hands.get(work), staff.get(work)) for work in WORK_TYPES]
        rows.append([estimate.name, *cells])
    head = ("", *_WORK_LABELS)
    return grid(rows, [None, *map(link_to, estimates)], head=head, right=range(1, len(head)))


def source_entries(estimate: Estimate) -> list[Entry]:
    """Of one that a policy or a language model made: which, and what it said."""
    if not estimate.source:
        return []
    prompt = Link("prompt", estimate.id, estimate.tick)
    return [
        entry(join([estimate.name, Span(estimate.source, "accent")])),
        *([Entry(line("  ", estimate.reason), hang=2)] if estimate.reason else []),
        *([entry("  The prompt", link=prompt)] if estimate.prompt else []),
    ]


def prompt_page(view: RunView, link: Link) -> Page:
    estimate = view.records.get(link.id)
    if not isinstance(estimate, Estimate):
        return aged_out(link)
    entries = (
        answer(f"{estimate.source} was asked this for {estimate.name}, on {when(estimate.tick)}."),
        entry(),
        *[Entry(line(text), hang=2) for text in estimate.prompt.splitlines()],
        *section("Its reason", [entry(text) for text in estimate.reason.splitlines()]),
    )
    return Page(f"{estimate.name}'s prompt", entries, as_json(estimate))


def marks_section(view: RunView, councillor_id: str, until: int) -> list[Entry]:
    """A councillor's latest marks by that tick, newest first."""
    kept = reversed(view.records.marks)
    own = (mark for mark in kept if mark.councillor_id == councillor_id and mark.tick <= until)
    marks = list(islice(own, _MARKS_SHOWN))
    starts = [(Span(f"d{day_of(mark.tick)}", "dim"), mark_and_verdict(mark)) for mark in marks]
    rows: list[tuple[Text, ...]]
    head: tuple[str, ...]
    if view.has_forecasts:
        title, head = "Marks", ("Worst miss", f"By {_UNCHANGED}")
        misses = ((mark.miss, mark.miss_unchanged) for mark in marks)
        rows = [tuple(_NOTHING if m is None else f"{m:.0%}" for m in pair) for pair in misses]
    else:
        title, head = "Workers needed: estimated/reported the next day", _WORK_LABELS
        rows = [
            tuple(_pair(mark.estimated.get(work), mark.reported.get(work)) for work in WORK_TYPES)
            for mark in marks
        ]
    cells = [(*start, *row) for start, row in zip(starts, rows, strict=True)]
    links, right = list(map(link_to, marks)), range(1, len(head) + 2)
    return section(title, grid(cells, links, head=("Day", "Mark", *head), right=right))


def _estimate_answer(view: RunView, estimate: Estimate) -> str:
    if not estimate.hands:
        return f"{estimate.name} abstains: {estimate.reason.rstrip('.')}."
    if not (briefings := view.records.causes_of(estimate, CouncilBriefed)):
        return f"{estimate.name} estimated the workers needed, from a briefing that has aged out."
    staff, hands = briefings[0].staff, estimate.hands
    work = max(WORK_TYPES, key=lambda each: _gap(hands[each], staff[each]))
    warnings = view.records.causes_of(briefings[0], ForecastMade)
    authors = authors_of(each for each in warnings if each.subject == work)
    return (
        f"{estimate.name} sees {work.label} as the tightest: it needs {hands[work]:,.0f}, and "
        f"has {staff[work]:,}. The reports call for {briefings[0].needed[work]:,.0f}"
        + (f", and {authors} warned of a shock there." if authors else ".")
    )


def _staff_at(view: RunView, estimate: Estimate) -> Hands:
    """By its briefing. Empty once that has aged out."""
    return next((each.staff for each in view.records.causes_of(estimate, CouncilBriefed)), {})


def _row_for_each_work(columns: Mapping[str, Sequence[Span]]) -> list[Entry]:
    rows = list(zip(_WORK_LABELS, *columns.values(), strict=True))
    return grid(rows, head=("", *columns), right=range(1, len(columns) + 1))


def _cells(hands: Hands, tone: str = "") -> list[Span]:
    return [Span(f"{hands[work]:,.0f}", tone) if work in hands else _NOTHING for work in WORK_TYPES]


def _errors(mark: EstimateMark) -> list[Span]:
    both = mark.estimated.keys() & mark.reported.keys()
    gaps = {work: _gap(mark.estimated[work], mark.reported[work]) for work in both}
    return [Span(f"{gaps[w]:+z.0%}", _tone(gaps[w])) if w in gaps else _NOTHING for w in WORK_TYPES]


def _pair(estimated: float | None, reported: float | None) -> Text:
    if estimated is None or reported is None:
        return _NOTHING
    tone = _tone(_gap(estimated, reported))
    return line(Span(f"{estimated:,.0f}", tone), Span(f"/{reported:,.0f}", "dim"))


def _against_staff(hands: float | None, staff: float | None) -> Span:
    if hands is None:
        return _NOTHING
    short = staff is not None and _gap(hands, staff) > _GAP.warn
    return Span(f"▲{hands:,.0f}", "warn") if short else Span(f"{hands:,.0f}")


def _shortfall(needed: float, staff: int) -> Span:
    short = _gap(needed, staff) > _GAP.warn
    return Span(f"▲ {needed - staff:,.0f} short" if short else "", "warn")


def _gap(value: float, standard: float) -> float:
    return share(value - standard, standard)


def _tone(gap: float) -> str:
    return grade(abs(gap), _GAP, fine="")
