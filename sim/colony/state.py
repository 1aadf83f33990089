"""Everything about the colony that changes as it runs."""

import attrs

from sim.colony.people import Colonist, Crew, Department, Facility
from sim.colony.reports import AdminLog
from sim.colony.unmet import WorkMeter


@attrs.define(eq=False)
class ColonyState:
    departments: list[Department]
    wards: list[list[Facility]]
    colonists: list[Colonist] = attrs.Factory(list)
    reserve: list[Colonist] = attrs.Factory(list)
    agenda: list[int] = attrs.Factory(list)
    """A heap with one entry for each colonist: when their present activity ends."""
    admin_log: AdminLog = attrs.Factory(AdminLog)
    promotions: int = 0
    workers_moved: int = 0
    meter: WorkMeter = attrs.Factory(WorkMeter)

    @property
    def crews(self) -> list[Crew]:
        return [crew for department in self.departments for crew in department.crews]
