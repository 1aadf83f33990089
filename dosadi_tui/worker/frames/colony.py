"""The colony's part of a frame: its vitals, and the Staffing pane."""

import math

from dosadi_tui.protocol.frames import StaffRow, Vital
from dosadi_tui.text.grades import GAUGE, HAPPINESS, MORALE, STRESS, UNMET
from sim.core.numbers import mean
from sim.views import WORK_TYPES, Choice, RunView, WorkView

_DAYS_SHOWN = 60


def _days(view: RunView, key: str, scale: float = 1) -> tuple[float, ...]:
    return tuple([value * scale for value in view.records.series(key, _DAYS_SHOWN)])


def vitals(view: RunView) -> tuple[Vital, ...]:
    """Always in this order. A screen shows as many of the first as it has room for.

    A save of the first release has no unmet work until it has measured a day.
    """
    stress, morale = view.stress_and_morale()
    days = _days(view, "unmet")
    unmet = Vital("unmet work", days[-1] if days else 0.0, days, *UNMET)
    happiness = mean(member.happiness for member in view.councillors.values()) / 100
    happiness_limits = HAPPINESS.warn / 100, HAPPINESS.bad / 100
    water, food, *gauges = (
        Vital(work.gauge, view.work[work].level, _days(view, work.gauge), *GAUGE)
        for work in WORK_TYPES
    )
    return (
        *([] if math.isnan(unmet.value) else [unmet]),
        water,
        food,
        Vital("morale", morale, _days(view, "morale"), *MORALE),
        Vital("council", happiness, _days(view, "avg_happiness", 0.01), *happiness_limits),
        Vital("stress", stress, _days(view, "stress"), *STRESS),
        *gauges,
    )


def staffing(view: RunView) -> tuple[StaffRow, ...]:
    """The rows of Staffing, without the hidden truth, which `truth.py` fills in."""
    return tuple(
        StaffRow(
            kind.value,
            kind.label,
            work.staff,
            work.target,
            work.reading.strain if work.reading else None,
            work.reading.queue if work.reading else None,
            true_strain=0.0,
            level=work.level,
            days=_days(view, f"reported_strain_{kind}"),
            order=_order(work),
            pinned=work.pinned is not None,
            stopped=work.stopped,
            quarantined=work.quarantined,
        )
        for kind, work in view.work.items()
    )


def _order(work: WorkView) -> str:
    """What its orders under way come to or, with none, those that wait for their review."""
    under_way = [task for task in work.orders if task.under_way]
    change = sum(
        (task.wanted if under_way else task.found) * (1 if task.choice is Choice.RAISE else -1)
        for task in under_way or work.orders
    )
    return f"{change:+,}{'' if under_way else ' ✓'}" if change else "hold"
