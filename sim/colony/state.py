"""Everything about the colony that changes as it runs."""

import attrs

from sim.colony.people import Colonist, Department, Facility
from sim.colony.reports import AdminLog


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
