"""Work comes in by the hour; what is left undone strains crews, slows queues and drains gauges."""

from sim.colony.people import Department
from sim.colony.settings import ColonySettings
from sim.colony.unmet import WorkCount
from sim.core.numbers import fade, root

WORK_AHEAD_DAYS = 1.0
"""One worker-day may be done in advance, or a tiny crew would waste most of a finished stint."""


def accrue_hour(department: Department, settings: ColonySettings) -> WorkCount:
    """Count the work that was asked for in this hour, and the work that lapsed undone."""
    work = settings.work
    backlog = department.backlog
    if backlog > 0:
        backlog *= root(1 - work.backlog_expiry, 24)
    demand = department.founding * work.demand * department.demand_today * department.load
    lapsed = department.backlog - backlog
    asked = demand / 24.0
    department.backlog = (backlog if backlog > -WORK_AHEAD_DAYS else -WORK_AHEAD_DAYS) + asked
    return WorkCount(asked, lapsed)


def feel_backlog(department: Department, settings: ColonySettings) -> None:
    work, queues = settings.work, settings.queues
    backlog = department.backlog if department.backlog > 0.0 else 0.0
    days = backlog / (department.founding * work.demand)
    per_worker = backlog / department.staff
    # A depot, a larder or a warm hall is a buffer: crews feel a backlog days before its gauge does.
    department.level += (fade(days) - department.level) / (24.0 * settings.shortages.buffer_days)
    department.slowdown = 1.0 + queues.slowdown * (1.0 - fade(days / queues.slowdown_scale))
    strain = work.base_strain + work.backlog_strain * (1.0 - fade(per_worker / work.strain_scale))
    department.strain_chance = strain if strain < 1.0 else 1.0
