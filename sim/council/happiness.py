"""Happiness: events move it, each day wears it down or restores it, and a ledger says why."""

from sim.core.numbers import clamp
from sim.core.records import Link
from sim.council.councillor import Councillor
from sim.council.records import HappinessChange, HappinessEvent
from sim.council.roster import Roster

LEDGER_LINES = 40
DRIFTS = ("decay", "recovery")
_SETTLED = 0.05
"""A gap smaller than this is closed at once, rather than by ever smaller ledger lines."""


def feel(
    roster: Roster, councillor: Councillor, event: HappinessEvent, reason: str, *causes: Link
) -> HappinessChange:
    """Change their happiness by the points that the settings give this event."""
    points = getattr(roster.settings.happiness.events, event)
    return shift(roster, councillor, points, event.value, reason, *causes)


def shift(
    roster: Roster, councillor: Councillor, points: float, event: str, reason: str, *causes: Link
) -> HappinessChange:
    """Change their happiness by `points`, and write that in their ledger."""
    before = councillor.happiness
    councillor.happiness = after = within_limits(roster, before + points)
    recorder = roster.recorder
    line = HappinessChange(
        recorder.next_id("happiness"),
        recorder.tick,
        councillor.id,
        event,
        after - before,
        after,
        reason,
        causes,
    )
    councillor.ledger.append(line)
    del councillor.ledger[:-LEDGER_LINES]
    recorder.emit(line)
    return line


def within_limits(roster: Roster, happiness: float) -> float:
    """The nearest happiness that the settings allow."""
    settings = roster.settings.happiness
    return clamp(happiness, settings.min_value, settings.max_value)


def grant_vacation(roster: Roster, councillor: Councillor, *causes: Link) -> HappinessChange:
    """Send them away for some days, and raise their happiness."""
    settings = roster.settings.happiness
    # The day is counted before each meeting, so one more makes them miss `vacation_days` of them.
    councillor.away_days = settings.vacation_days + 1
    councillor.tasks_since_break = 0
    points = max(settings.events.vacation, settings.vacation_happiness - councillor.happiness)
    reason = f"Away for {settings.vacation_days} days"
    return shift(roster, councillor, points, HappinessEvent.VACATION.value, reason, *causes)


def drift(roster: Roster, councillor: Councillor) -> None:
    """One day's decay down to the threshold, or recovery up towards it."""
    decay = roster.settings.happiness.decay
    gap = within_limits(roster, decay.min_threshold) - councillor.happiness
    if gap < 0 and decay.enabled and decay.rate:
        points = max(gap, -councillor.happiness * decay.rate)
        shift(roster, councillor, points, "decay", "A day passes")
    elif gap > 0 and decay.recovery_rate:
        points = gap if gap < _SETTLED else gap * decay.recovery_rate
        shift(roster, councillor, points, "recovery", "A day passes")
