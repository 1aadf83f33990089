"""The names that conditions may use in a colony, and how each is read."""

from collections.abc import Callable

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import day_of
from sim.council import monitoring
from sim.governance.office import Office

Reader = Callable[[Office], float]


def _of_council(name: str) -> Reader:
    return lambda office: office.council.read(name)


def _of_work(work: WorkType) -> dict[str, Reader]:
    def reported(kind: str) -> Reader:
        return lambda office: office.colony.report_metrics().get(f"report_avg_{kind}_{work}", 0.0)

    return {
        work.gauge: lambda office: office.colony.departments[work].level,
        f"staff_{work}": lambda office: office.colony.departments[work].staff,
        f"strain_{work}": lambda office: office.true_strain(work),
        f"unmet_{work}": lambda office: office.colony.state.meter.yesterday[work].unmet,
        f"report_avg_strain_{work}": reported("strain"),
        f"report_avg_queue_{work}": reported("queue"),
    }


def _max_rounds(office: Office) -> int:
    tasks = office.state.tasks.values()
    return max((task.rounds for task in tasks if task.under_way and not task.held), default=0)


READINGS: dict[str, Reader] = {
    **{name: _of_council(name) for name in monitoring.READINGS},
    "fired": lambda office: office.council.state.fired,
    "day": lambda office: day_of(office.recorder.tick),
    "lockdown": lambda office: office.store.lockdown,
    "max_rounds": _max_rounds,
    "reserve": lambda office: len(office.colony.state.reserve),
    "unmet": lambda office: office.colony.state.meter.unmet_yesterday,
    "max_strain": lambda office: max(map(office.true_strain, WORK_TYPES)),
    **{name: reader for work in WORK_TYPES for name, reader in _of_work(work).items()},
}
