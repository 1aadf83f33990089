"""The top of the monitor: which run, when, how fast, and one sentence on how it is going."""

import math
from collections.abc import Sequence

from dosadi_tui.protocol.frames import Frame, Pace, Vital
from dosadi_tui.text.meters import meter
from dosadi_tui.text.spans import Line, Span, fit, line, tinted, width_of
from dosadi_tui.ui.widgets.drawing import Drawing
from sim.core.clock import day_of, time_of_day
from sim.core.text import plural, printable

_KEEPING_UP = 0.85
_LONGEST_COMPANY = 32
_LONGEST_SAVE_NAME = 20
_GAP = Span("   ")


def speed_words(speed: float) -> str:
    """Days a second, in whichever unit gives a number that is easy to read."""
    if speed == math.inf:
        return "max"
    if speed >= 0.95:
        return f"{plural(round(speed) if speed >= 9.95 else round(speed, 1), 'day')}/s"
    return f"1 day/{1 / speed:,.0f} s" if speed < 0.105 else f"1 day/{round(1 / speed, 1):g} s"


def _pace(pace: Pace) -> Line:
    if pace.replay is not None:
        return line(
            Span(f"◀ rewinding {pace.replay:.0%} ", "warn strong"), meter(pace.replay, 8, "warn")
        )
    if pace.paused:
        return line(
            Span("‖ PAUSED", "warn strong", "pause"), Span(f" {speed_words(pace.speed)}", "dim")
        )
    words = speed_words(pace.speed)
    if 0 < pace.achieved < pace.speed * _KEEPING_UP:
        words = speed_words(pace.achieved) + (
            " max" if pace.speed == math.inf else f", not {words}"
        )
    return line(Span("▶ ", "good", "pause"), Span(words, "", "pause"))


def _save_name(frame: Frame) -> Line:
    name = printable(frame.save_name.rpartition("/")[2], _LONGEST_SAVE_NAME)
    state = Span(" ● unsaved", "warn", "save") if frame.unsaved else Span(" ✓ saved", "dim")
    return line(Span(name, "strong"), state)


def _company(names: Sequence[str]) -> str:
    listed = ", ".join(names)
    return listed if len(listed) <= _LONGEST_COMPANY else plural(len(names), "other")


def _worry(vital: Vital) -> tuple[bool, float]:
    """Whether it is bad, and how far past its first limit it is."""
    return vital.tone == "bad", 0 if vital.tone == "good" else abs(vital.value - vital.warn)


def _vitals(vitals: Sequence[Vital]) -> list[tuple[int, Line]]:
    """The first, and the two that worry most, each with its rank. They keep their usual order."""
    worst = sorted(vitals[1:], key=_worry, reverse=True)
    ranks = {each.label: rank for each, rank in zip((*vitals[:1], *worst), (6, 3, 1), strict=False)}
    return [
        (ranks[v.label], line(Span(f"{v.label} ", "dim"), Span(f"{v.value:.0%}", v.tone)))
        for v in vitals
        if v.label in ranks
    ]


class Header(Drawing):
    DEFAULT_CSS = "Header { dock: top; height: 2; }"

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.with_vitals = True

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        frame = self.frame
        locked = frame.lockdown.active
        clock = line(Span(f"Day {day_of(frame.tick)}", "strong"), f" {time_of_day(frame.tick)}")
        # Each part with how long it holds its place as room shrinks.
        left: list[tuple[int, Line]] = [
            (4, line(Span("Dosadi", "accent strong"))),
            (5, line(printable(frame.name, 24))),
            *([(8, _save_name(frame))] if frame.save_name else []),
            (8, line(Span(f"seed {frame.seed}", "dim"))),
            (10, clock),
            (9, _pace(frame.pace)),
            *([(7, line(Span("replay", "accent strong")))] if frame.last_tick > frame.tick else []),
            *([(9, line(Span("read-only", "warn")))] if frame.read_only else []),
            *([(11, line("LOCKDOWN ACTIVE"))] if locked else []),
        ]
        right: list[tuple[int, Line]] = [(2, line(Span(f"{frame.population:,} colonists", "dim")))]
        if frame.llm_usage:
            right.insert(0, (8, line(Span(frame.llm_usage, "accent"))))
        if frame.others:
            right.insert(0, (7, line(Span(f"with {_company(frame.others)}", "accent"))))
        right += _vitals(frame.vitals) if self.with_vitals else []
        for rank in range(1, 11):
            for side in (right, left):
                for part in reversed([part for part in side if part[0] == rank]):
                    if sum(width_of(text) + 2 for _, text in left + right) > width:
                        side.remove(part)
        roomy = sum(width_of(text) + 3 for _, text in left + right) <= width
        gap = _GAP if roomy else Span("  ")
        start, end = (
            line(*[p for _, text in side for p in (gap, text)][1:]) for side in (left, right)
        )
        top = fit(line(" ", fit(start, width - width_of(end) - 2), end), width)
        return [tinted(top, "alarm" if locked else "bar"), fit(line(" ", frame.headline), width)]
