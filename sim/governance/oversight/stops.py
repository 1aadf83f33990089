"""Stops: the lockdown and the quarantines, and the countdowns by which they lift themselves.

A stop is named by its work type, and the lockdown by None. A countdown is only an entry in the
schedule, which every model stores.
"""

from sim.colony.unmet import stop_account
from sim.colony.work_types import WorkType
from sim.core.clock import ticks
from sim.governance import overrides, tasks
from sim.governance.office import Office
from sim.governance.oversight import quarantine

LIFT, TAKE_HOLD = "lift", "quarantine"
"""The kinds of entry in the schedule."""
TIME_IS_UP = "its hours are up"


def thrown_at(office: Office, work: WorkType | None) -> int | None:
    """The tick at which the stop was thrown, if it is on. A quarantine may not be in force yet."""
    state = office.state
    return state.oversight.quarantined_since.get(work) if work else state.locked_since


def lifts_at(office: Office, work: WorkType | None) -> int | None:
    """The tick at which it lifts itself, if it does."""
    return office.schedule.due(LIFT, work or "")


def takes_hold_at(office: Office, work: WorkType | None) -> int | None:
    """The tick at which a quarantine comes into force, if that lies ahead."""
    return office.schedule.due(TAKE_HOLD, work or "")


def changes_nothing(office: Office, work: WorkType | None, on: bool, hours: float | None) -> bool:
    """A throw never shortens a stop that is on: it can only put its end off, or cancel it."""
    if on != (thrown_at(office, work) is not None):
        return False
    end = lifts_at(office, work)
    return end is None or (hours is not None and _after(office, hours) <= end)


def throw(office: Office, work: WorkType | None, reason: str, hours: float | None) -> None:
    """Put a stop on, or give one that is on a later end. With no `hours`, it has none."""
    office.schedule.cancel(LIFT, work or "")
    if hours is not None:
        office.schedule.add(_after(office, hours), LIFT, work.value if work else "")
    if thrown_at(office, work) is not None:
        return
    if work is None:
        overrides.set_lockdown(office, True, reason)
        return
    delay = office.settings.contagion.quarantine_delay_hours
    quarantine.order(office, work, reason, delay)
    if delay:
        office.schedule.add(_after(office, delay), TAKE_HOLD, work.value)
    else:
        quarantine.enforce(office, work, True)
    _let_the_rest_go_on(office)


def lift(office: Office, work: WorkType | None, reason: str) -> None:
    office.schedule.cancel(LIFT, work or "")
    if work is None:
        overrides.set_lockdown(office, False, reason)
    else:
        office.schedule.cancel(TAKE_HOLD, work)
        quarantine.lift(office, work, reason)
    _let_the_rest_go_on(office)


def come_due(office: Office, kind: str, subject: str) -> None:
    """Carry out an entry of the schedule."""
    if kind == TAKE_HOLD:
        quarantine.enforce(office, WorkType(subject), True)
    else:
        lift(office, WorkType(subject) if subject else None, TIME_IS_UP)


def book_an_hour(office: Office) -> None:
    """Book what stopped hands would have done in this hour to their stop, for the meter alone."""
    for stop in [None] if office.store.lockdown else office.state.oversight.quarantined_since:
        account = stop_account(stop, thrown_at(office, stop) or 0)
        for work, department in office.colony.departments.items():
            if stop in (None, work) and office.is_stopped(work):
                office.colony.state.meter.book(work, account, department.staff / 24)


def _after(office: Office, hours: float) -> int:
    return office.recorder.tick + ticks(hours / 24)


def _let_the_rest_go_on(office: Office) -> None:
    tasks.release_held(office)
    overrides.enforce_pins(office)
