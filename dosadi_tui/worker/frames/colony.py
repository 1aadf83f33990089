"""The colony's part of a frame: its vitals, and the Staffing pane."""

import math

from dosadi_tui.protocol.frames import StaffRow, Vital
from dosadi_tui.text.grades import GAUGE, HAPPINESS, MORALE, STRESS, UNMET
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import mean
from sim.governance.office import Office
from sim.governance.state import Choice
from sim.simulation import Simulation

_DAYS_SHOWN = 60
_COLONISTS_SAMPLED = 240


def _days(simulation: Simulation, key: str, scale: float = 1) -> tuple[float, ...]:
    days = simulation.history.days[-_DAYS_SHOWN:]
    return tuple([day.values.get(key, math.nan) * scale for day in days])


def vitals(simulation: Simulation) -> tuple[Vital, ...]:
    """The screen chooses among them, but always shows the first.

    That is unmet work, except in a save of the first release, until it has measured a day.
    """
    world = simulation.world
    everyone = world.colony.state.colonists
    people = everyone[:: max(1, len(everyone) // _COLONISTS_SAMPLED)]
    departments = world.colony.departments
    days = _days(simulation, "unmet")
    unmet = Vital("unmet work", days[-1] if days else 0.0, days, *UNMET)
    happiness = world.council.read("avg_happiness") / 100
    happiness_limits = HAPPINESS.warn / 100, HAPPINESS.bad / 100
    return (
        *([] if math.isnan(unmet.value) else [unmet]),
        *[
            Vital(w.gauge, departments[w].level, _days(simulation, w.gauge), *GAUGE)
            for w in WORK_TYPES
        ],
        Vital("stress", mean([p.stress for p in people]), _days(simulation, "stress"), *STRESS),
        Vital("morale", mean([p.morale for p in people]), _days(simulation, "morale"), *MORALE),
        Vital("council", happiness, _days(simulation, "avg_happiness", 0.01), *happiness_limits),
    )


def staffing(simulation: Simulation) -> tuple[StaffRow, ...]:
    office, colony = simulation.world.office, simulation.world.colony
    readings = colony.readings()
    return tuple(
        StaffRow(
            work.value,
            work.label,
            department.staff,
            office.target(work),
            readings[work].strain if work in readings else None,
            readings[work].queue if work in readings else None,
            office.true_strain(work),
            department.level,
            _days(simulation, f"reported_strain_{work}"),
            _order(office, work),
            colony.shocks.load_on(work),
            office.state.work[work].pinned is not None,
            stopped=office.is_stopped(work),
            quarantined=department.quarantined,
            liars=sum([crew.supervisor.has_lied for crew in department.crews]),
            spoilt=sum([crew.spoilage > 0 for crew in department.crews]),
        )
        for work, department in colony.departments.items()
    )


def _order(office: Office, work: WorkType) -> str:
    if not (orders := office.orders(work)):
        return "hold"
    task = orders[-1]
    sign = "+" if task.choice is Choice.RAISE else "-"
    return f"{sign}{task.wanted:,}" if task.under_way else f"{sign}{task.found:,} ✓"
