"""The parts of a frame that are read afresh each time: vitals, staffing, councillors, lockdown."""

import math

from dosadi_tui.protocol.frames import CouncillorRow, LockdownRow, StaffRow, Vital
from sim import commands
from sim.colony.reports import report_is_due
from sim.colony.work_types import WorkType
from sim.core.clock import when
from sim.core.numbers import mean
from sim.core.text import plural
from sim.council.councillor import Councillor
from sim.governance.office import Office
from sim.governance.state import Choice
from sim.simulation import Simulation

_DAYS_SHOWN = 60
_COLONISTS_SAMPLED = 240
_GAUGES = (WorkType.WATER_HANDLING, WorkType.FOOD_PROCESSING, WorkType.ENV_CONTROL)


def _days(simulation: Simulation, key: str, scale: float = 1) -> tuple[float, ...]:
    days = simulation.history.days[-_DAYS_SHOWN:]
    return tuple([day.values.get(key, math.nan) * scale for day in days])


def vitals(simulation: Simulation) -> tuple[Vital, ...]:
    world = simulation.world
    everyone = world.colony.state.colonists
    people = everyone[:: max(1, len(everyone) // _COLONISTS_SAMPLED)]
    departments = world.colony.departments
    happiness = world.council.read("avg_happiness") / 100
    return (
        *[
            Vital(w.gauge, departments[w].level, _days(simulation, w.gauge), 0.75, 0.5)
            for w in _GAUGES
        ],
        Vital("stress", mean([p.stress for p in people]), _days(simulation, "stress"), 0.4, 0.7),
        Vital("morale", mean([p.morale for p in people]), _days(simulation, "morale"), 0.45, 0.3),
        Vital("council", happiness, _days(simulation, "avg_happiness", 0.01), 0.4, 0.2),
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
        )
        for work, department in colony.departments.items()
    )


def _order(office: Office, work: WorkType) -> str:
    if not (orders := office.orders(work)):
        return "hold"
    task = orders[-1]
    sign = "+" if task.choice is Choice.RAISE else "-"
    return f"{sign}{task.wanted:,}" if task.under_way else f"{sign}{task.found:,} ✓"


def councillors(simulation: Simulation) -> tuple[CouncillorRow, ...]:
    world = simulation.world
    return tuple(
        CouncillorRow(
            member.id,
            member.name,
            member.specialization,
            member.status.value,
            member.performance.overall,
            member.happiness,
            member.vote_weight,
            tuple(member.trend[-_DAYS_SHOWN:]),
            "halted" if member.id in world.store.halts else _note(member),
            member.chamber,
        )
        for member in world.council.councillors
    )


def _note(member: Councillor) -> str:
    notes = {
        "suspended": member.suspended,
        "warned": member.warning,
        "burnout": member.burnt_out,
        "away": member.away_days,
        "trial": member.on_probation,
    }
    return next((word for word, applies in notes.items() if applies), "")


def lockdown(simulation: Simulation) -> LockdownRow:
    world = simulation.world
    if not world.lockdown:
        return LockdownRow()
    office, departments = world.office.state, world.colony.state.departments
    since, entry = office.locked_since or 0, simulation.lockdown_entry()
    by = reason = ""
    if entry and isinstance(entry.command, commands.Lockdown):
        by, reason = entry.by, entry.command.reason
    crews = (crew for department in departments for crew in department.crews)
    counts = {
        "worker": sum(department.staff for department in departments),
        "task": len(office.tasks),
        "report": sum(report_is_due(crew, world.tick, world.settings.reports) for crew in crews),
    }
    held = [plural(count, noun) for noun, count in counts.items() if count]
    return LockdownRow(True, when(since), by, reason, (*held, *["votes"] * office.meeting_held_up))
