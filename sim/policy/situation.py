"""All that the overseer may know. It is frozen, and leads to nothing else.

Crews go by their labels, such as `Water 2`, and work types by their names, such as
`water_handling`. Commands take both as they are. Hours are whole ones, so 0 means just now.
"""

from collections.abc import Callable, Iterable, Mapping

import attrs

from sim.policy.briefing import Briefing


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
    refused: tuple[str, ...] = ()
    """Why any of the commands in the overseer's last answer were not carried out."""


Overseer = Callable[[Situation], Iterable[object] | None]
"""It returns commands: tables as in a timeline, or objects of `sim.commands`."""
