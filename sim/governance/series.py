"""One row of figures for each day: what trends, comparisons and exports are drawn from."""

import math

import attrs

from sim.colony.work_types import WORK_TYPES
from sim.core.clock import TICKS_PER_DAY, day_of
from sim.core.numbers import share
from sim.events import TaskHalted
from sim.governance.office import Office

SERIES = {
    "unmet": "Work that lapsed undone, as a share of the day's work asked",
    "strain": "Share of the day's work episodes that were strained",
    "queue": "Share that met a queue",
    "incidents": "Work episodes that went wrong",
    "work_episodes": "Work episodes",
    "stress": "Colonists' mean stress",
    "morale": "Colonists' mean morale",
    "reserve": "Colonists in no crew",
    "lockdown": "1 if the day ended in lockdown",
    "avg_happiness": "Councillors' mean happiness",
    "avg_performance": "Councillors' mean performance",
    "avg_aptitude": "Councillors' mean hidden aptitude",
    "weight_spread": "Heaviest vote weight less the lightest",
    "councillors": "Councillors",
    "turnover": "Councillors fired or quit so far",
    "halts": "Tasks halted so far",
    **{
        key: f"{work.label}: {meaning}"
        for work in WORK_TYPES
        for key, meaning in {
            work.gauge: f"the {work.gauge} gauge",
            f"staff_{work}": "staff",
            f"strain_{work}": "true strain",
            f"reported_strain_{work}": "reported strain (absent while no report is in)",
            f"queue_{work}": "share of episodes that met a queue",
            f"load_{work}": "demand, in times normal",
            f"unmet_{work}": "unmet work",
        }.items()
    },
    "stopped": "The part of unmet work that lockdowns and quarantines caused",
}


@attrs.frozen
class DayRecord:
    """The day that ended at `tick`."""

    tick: int
    values: dict[str, float]

    @property
    def day(self) -> int:
        """The number of days that have passed: 1 for the first row."""
        return day_of(self.tick)

    @property
    def id(self) -> str:
        return f"day:{self.tick // TICKS_PER_DAY}"


def measure_day(office: Office) -> DayRecord:
    colony, council = office.colony, office.council
    people, members = colony.state.colonists, council.councillors
    days = [department.yesterday for department in colony.state.departments]
    episodes = sum(day.episodes for day in days)
    weights = [councillor.vote_weight for councillor in members] or [0.0]
    meter = colony.state.meter
    values = {
        "unmet": meter.unmet_yesterday,
        "stopped": meter.stopped_share_yesterday,
        "strain": share(sum(day.strain for day in days), episodes),
        "queue": share(sum(day.queue for day in days), episodes),
        "incidents": sum(day.incidents for day in days),
        "work_episodes": episodes,
        "stress": math.fsum([colonist.stress for colonist in people]) / len(people),
        "morale": math.fsum([colonist.morale for colonist in people]) / len(people),
        "reserve": len(colony.state.reserve),
        "lockdown": int(office.store.lockdown),
        "avg_happiness": council.read("avg_happiness"),
        "avg_performance": council.read("avg_performance"),
        "avg_aptitude": share(
            math.fsum(councillor.aptitude for councillor in members), len(members)
        ),
        "weight_spread": max(weights) - min(weights),
        "councillors": len(members),
        "turnover": council.state.fired + council.state.quit,
        "halts": office.store.counts.get(TaskHalted.event_type, 0),
    }
    readings = colony.readings()
    for department, (gauge, staff, strain, reported, queue, load, unmet) in zip(
        colony.state.departments, _WORK_KEYS, strict=True
    ):
        day = department.yesterday
        values[gauge] = department.level
        values[staff] = department.staff
        values[strain] = share(day.strain, day.episodes)
        if reading := readings.get(department.work_type):
            values[reported] = reading.strain
        values[queue] = share(day.queue, day.episodes)
        values[load] = department.load
        values[unmet] = meter.yesterday[department.work_type].unmet
    return DayRecord(office.recorder.tick, {key: round(value, 4) for key, value in values.items()})


_PER_WORK = ("staff", "strain", "reported_strain", "queue", "load", "unmet")
_WORK_KEYS = [(work.gauge, *(f"{name}_{work}" for name in _PER_WORK)) for work in WORK_TYPES]
