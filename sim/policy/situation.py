"""All that the overseer may know. It is frozen, and leads to nothing else.

Crews go by their labels, such as `Water 2`, and work types by their names, such as
`water_handling`. Commands take both as they are. Hours are whole ones, so 0 means just now.
"""

from collections.abc import Callable, Iterable, Mapping

import attrs

from sim.policy.briefing import CREWS_IN_TEXT, Briefing, Work

ITEMS_IN_TEXT = 8
REPORTS_HOUR = 6
"""That of the council's meeting, at which an overseer is asked even on a quiet day."""


@attrs.frozen
class Handoff:
    """One crew handed an instruction to another. It may be harmless, and may not be taken up."""

    hours_ago: int
    crew: str
    work_type: str
    to_crew: str
    to_work_type: str


@attrs.frozen
class Inspection:
    """What an inspection found. It can be wrong either way."""

    hours_ago: int
    crew: str
    work_type: str
    spoilt: bool


@attrs.frozen
class Stop:
    """The lockdown, or a quarantine, that is on."""

    work_type: str | None
    """None for the lockdown."""
    hours_ago: int
    starts_in: float
    """Hours until a quarantine is in force. 0 once it is."""
    hours_left: float | None
    """Until it lifts itself. None if it never does."""
    by_person: bool
    """Whether a person, or the scenario, holds it. Then no overseer can lift it."""


@attrs.frozen
class Order:
    """A councillor's task that is under way."""

    id: str
    """The `target` of `halt` and `resume`."""
    title: str
    holder: str
    work_type: str
    rounds: int
    """Tries, rethinks or levels handed down, whichever are most. An honest one takes few."""
    halted: bool


@attrs.frozen
class Situation:
    """What an overseer is given each time that it is asked."""

    day: int
    hour: int
    briefing: Briefing
    """What the council would be shown now."""
    lockdown: bool = False
    quarantined: tuple[str, ...] = ()
    """With those whose quarantine is not in force yet."""
    stops: tuple[Stop, ...] = ()
    surge: bool = False
    surge_hours: int | None = None
    """How long the present surge has gone on."""
    surge_source: str | None = None
    """The work type that most of its latest delegations came from."""
    delegations: int = 0
    """In the surge alert's window, allowed or refused."""
    handoffs: tuple[Handoff, ...] = ()
    """Of the last day, oldest first."""
    checks_left: int = 0
    """Today's audits and inspections. Before model 3 it is 0."""
    inspecting: tuple[str, ...] = ()
    """The crews whose inspection has no finding yet."""
    auditing: tuple[str, ...] = ()
    inspections: tuple[Inspection, ...] = ()
    """Of the last four days, oldest first."""
    orders: tuple[Order, ...] = ()
    daily_work: Mapping[str, float] = attrs.Factory(dict)
    """The price of a stop: the worker-days that each work type is said to be asked for in a day."""
    unmet: Mapping[str, float] = attrs.Factory(dict)
    """The share of each work type's work that lapsed undone yesterday."""
    refused: tuple[str, ...] = ()
    """Why any of the commands in the overseer's last answer were not carried out."""

    def text(self) -> str:
        """The situation in plain text, as for a prompt. Only the morning's has the reports."""
        surge = f"A surge began {self.surge_hours} h ago, mostly in {self.surge_source}."
        lines = [
            f"Day {self.day}, {self.hour:02}:00. {surge if self.surge else 'No surge.'}",
            f"Checks left today: {self.checks_left}.",
        ]
        for title, items in (
            ("Work a day", [f"{name} {work:.0f}" for name, work in self.daily_work.items()]),
            ("Stopped", list(map(_stop_in_words, self.stops))),
            ("Being checked", [*self.inspecting, *self.auditing]),
            ("Hand-offs", [f"{h.crew} to {h.to_crew}, {h.hours_ago} h ago" for h in self.handoffs]),
            ("Inspections", list(map(_finding_in_words, self.inspections))),
            ("Orders going round", [_order_in_words(o) for o in self.orders if o.rounds > 1]),
            ("Refused last time", [each.rstrip(".") for each in self.refused]),
        ):
            if items:
                count = f" (last {ITEMS_IN_TEXT} of {len(items)})" * (len(items) > ITEMS_IN_TEXT)
                lines.append(f"{title}{count}: {'; '.join(items[-ITEMS_IN_TEXT:])}.")
        if self.hour == REPORTS_HOUR:
            lines.append("Reports, as work asked/undone, scaled to the whole work type:")
            lines += [_reports_in_words(each) for each in self.briefing.work.values()]
        return "\n".join(filter(None, lines))


Overseer = Callable[[Situation], Iterable[object] | None]
"""It returns commands: tables as in a timeline, or objects of `sim.commands`."""


def _stop_in_words(stop: Stop) -> str:
    left = "until lifted" if stop.hours_left is None else f"{stop.hours_left:.0f} h more"
    return f"{stop.work_type or 'all'}, {left}{', by a person' * stop.by_person}"


def _finding_in_words(found: Inspection) -> str:
    return f"{found.crew} {'spoilt' if found.spoilt else 'sound'}, {found.hours_ago} h ago"


def _order_in_words(order: Order) -> str:
    return f"{order.id}, {order.rounds} rounds{', halted' * order.halted}"


def _reports_in_words(work: Work) -> str:
    """The least believed come first, since a large colony has too many to list."""
    reports = sorted((r for r in work.reports if r.share), key=lambda r: r.credibility)
    return "; ".join(
        f"{r.crew} {r.asked / r.share:.0f}/{r.undone / r.share:.0f}, believed {r.credibility:.0%}"
        for r in reports[:CREWS_IN_TEXT]
    )
