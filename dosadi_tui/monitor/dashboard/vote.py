"""The latest vote, as lines beneath the councillors, or beside them."""

import math

from dosadi_tui.protocol.frames import LatestVote, OptionRow
from dosadi_tui.text.meters import meter
from dosadi_tui.text.spans import Line, Span, fit, join, line, spread, tinted, width_of, wrap
from sim.core.clock import day_of
from sim.core.numbers import share
from sim.core.text import plural

_METER_FROM_WIDTH = 56
_METER_WIDTH = 4


def vote_lines(vote: LatestVote | None, governor: str, width: int, height: int) -> list[Line]:
    """A heading, and then as many motions as fit, the winner first. On one line, the winner."""
    if governor or vote is None:
        heading, *note = _no_vote(governor)
        return [_rule(heading, width), *[line(" ", each) for each in note]]
    if height == 1 and vote.options:
        winner = Span(vote.outcome or vote.options[0].label, "accent", "latest_vote")
        return [_rule(join([_title(vote), winner]), width)]
    shown = vote.options[: height - 1]
    label_width = min(max((len(option.label) for option in shown), default=0), width * 2 // 3)
    options = [_option(vote, option, label_width, width) for option in shown]
    heading = join([_title(vote), *_remarks(vote), _more(vote, len(shown))])
    return [_rule(heading, width), *options]


def vote_beside(vote: LatestVote | None, governor: str, width: int, height: int) -> list[Line]:
    """The same for a narrow column: each motion that has backers, over their names."""
    if governor or vote is None:
        return [part for each in _no_vote(governor) for part in wrap(each, width)]
    lines: list[Line] = []
    shown = 0
    for option in vote.options:
        label, *more = wrap(_label(vote, option), width, hang=2)
        own = [spread(label, line(_meter(vote, option), " "), width), *more]
        own += [
            line("  ", tinted(part, "dim")) for part in _backers_on_two_lines(option, width - 2)
        ]
        if shown and (not option.backers or len(lines) + len(own) >= height):
            break
        lines += own
        shown += 1
    heading = join([_title(vote), *_remarks(vote)])
    whole = join([heading, _more(vote, shown)])
    return [whole if width_of(whole) <= width else heading, *lines]


def _no_vote(governor: str) -> list[Line]:
    if not governor:
        return [line(Span(text, "dim")) for text in ("No vote yet", "Nobody has proposed a move.")]
    note = "No worker is moved." if governor == "nobody" else "The council does not vote."
    return [line(Span("Governed by ", "dim"), Span(governor, "strong")), line(Span(note, "dim"))]


def _title(vote: LatestVote) -> Span:
    return Span(f"Vote, d{day_of(vote.tick)}", "strong", "latest_vote")


def _remarks(vote: LatestVote) -> list[Span]:
    remarks = Span(vote.outcome, "warn"), Span("weight swung it" * vote.swung, "accent strong")
    return [remark for remark in remarks if remark.text]


def _more(vote: LatestVote, shown: int) -> Span | str:
    hidden = len(vote.options) - shown
    return Span(f"{hidden} more", "dim", "latest_vote") if hidden else ""


def _label(vote: LatestVote, option: OptionRow) -> Line:
    if option is vote.options[0]:
        return line(Span("✓ ", "accent"), Span(option.label, "strong", "latest_vote"))
    return line("  ", Span(option.label, "", "latest_vote"))


def _meter(vote: LatestVote, option: OptionRow) -> Line:
    # Some voting rules give points below zero.
    total = math.fsum(max(0, each.points) for each in vote.options)
    tone = "accent" if option is vote.options[0] else "dim"
    return meter(share(option.points, total), _METER_WIDTH, tone)


def _rule(heading: Line, width: int) -> Line:
    rest = "─" * (width - width_of(heading) - 4)
    return line(Span("─ ", "border"), heading, " ", Span(rest, "border"))


def _option(vote: LatestVote, option: OptionRow, label_width: int, width: int) -> Line:
    start = line(" ", fit(_label(vote, option), label_width + 2), "  ")
    if width >= _METER_FROM_WIDTH:
        start = line(start, _meter(vote, option), " ")
    return line(start, _backers(option, width - width_of(start)))


def _backers_on_two_lines(option: OptionRow, room: int) -> list[Line]:
    """On one, if it has room for their weights."""
    backers, half = option.backers, math.ceil(len(option.backers) / 2)
    if len(backers) < 2 or width_of(_backers(option, math.inf)) <= room:
        return [_backers(option, room)]
    halves = [
        _backers(option._replace(backers=b), math.inf) for b in (backers[:half], backers[half:])
    ]
    return halves if max(map(width_of, halves)) <= room else wrap(_backers(option, 2 * room), room)


def _backers(option: OptionRow, room: float) -> Line:
    """With their weights if those fit, and only their number if their names do not."""
    if not option.backers:
        return line(Span(f"from {option.movers[0]}" if option.movers else "nobody", "dim"))
    weighed = [line(name, Span(f" {weight:.1f}", "dim")) for name, weight in option.backers]
    if width_of(whole := join(weighed, ", ")) <= room:
        return whole
    names = join([name for name, _ in option.backers], " ")
    return names if width_of(names) <= room else line(plural(len(option.backers), "vote"))
