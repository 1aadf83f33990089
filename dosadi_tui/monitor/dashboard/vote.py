"""The latest vote, as the lines beneath the councillors."""

import math

from dosadi_tui.protocol.frames import LatestVote, OptionRow
from dosadi_tui.text.meters import meter
from dosadi_tui.text.spans import Line, Span, fit, join, line, width_of
from sim.core.clock import day_of
from sim.core.numbers import share

_METER_FROM_WIDTH = 56
_METER_WIDTH = 6


def vote_lines(vote: LatestVote | None, governor: str, width: int, height: int) -> list[Line]:
    """A heading, and then as many motions as fit, the winner first."""
    if governor:
        note = "No worker is moved." if governor == "nobody" else "The council does not vote."
        heading = line(Span("Governed by ", "dim"), Span(governor, "strong"))
        return [_rule(heading, width), line(" ", Span(note, "dim"))]
    if vote is None:
        return [_rule(line(Span("No vote yet", "dim")), width)]
    shown = vote.options[: height - 1]
    hidden = len(vote.options) - len(shown)
    remarks = [
        Span(f"Vote, d{day_of(vote.tick)}", "strong", "latest_vote"),
        Span(vote.outcome, "warn") if vote.outcome else "",
        Span("weight swung it", "accent strong") if vote.swung else "",
        Span(f"{hidden} more", "dim", "latest_vote") if hidden else "",
    ]
    # Some voting rules give points below zero.
    total = math.fsum(max(0, option.points) for option in vote.options)
    label_width = min(max((len(option.label) for option in shown), default=0), width // 2)
    options = [
        _option(option, option is vote.options[0], total, label_width, width) for option in shown
    ]
    return [_rule(join(remarks), width), *options]


def _rule(heading: Line, width: int) -> Line:
    rest = "─" * (width - width_of(heading) - 4)
    return line(Span("─ ", "border"), heading, " ", Span(rest, "border"))


def _option(option: OptionRow, won: bool, total: float, label_width: int, width: int) -> Line:
    tone = "accent" if won else "dim"
    label = fit(line(Span(option.label, "strong" if won else "", "latest_vote")), label_width)
    start = line(Span(" ✓ " if won else "   ", tone), label, "  ")
    if width >= _METER_FROM_WIDTH:
        start = line(start, meter(share(option.points, total), _METER_WIDTH, tone), " ")
    return line(start, _backers(option, width - width_of(start)))


def _backers(option: OptionRow, room: int) -> Line:
    """With their weights if those fit."""
    if not option.backers:
        return line(Span(f"from {option.movers[0]}" if option.movers else "nobody", "dim"))
    weighed = [line(name, Span(f" {weight:.1f}", "dim")) for name, weight in option.backers]
    if width_of(whole := join(weighed, ", ")) <= room:
        return whole
    return join([name for name, _ in option.backers], " ")
