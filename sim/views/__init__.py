"""Frozen views of a run: all that may be shown of it without giving the hidden truth away.

`Simulation.view` gives a `RunView`, which is what somebody at the switch may know. The council's
share of that is the `Briefing`. The truth is apart, in `sim.views.truth`. This module also names
the records that a view holds, and what it takes to read them.
"""

from sim.colony.episodes import Episode, EpisodeChannel, EpisodeVerb
from sim.colony.needs import MAX_HUNGER
from sim.colony.people import crew_label
from sim.colony.readings import Reading, ReportTotals
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import (
    WORK_NAMES,
    WORK_TYPES,
    WorkType,
    condition_in_stored_names,
    field_label,
    work_in_field,
)
from sim.core.records import Link, Record
from sim.council.graveyard import statistics_of
from sim.council.happiness import DRIFTS
from sim.council.records import Ballot, GraveyardRecord, HappinessChange, Vote
from sim.governance.judgement.marks import RIGHT_WITHIN, SURPLUS_COUNTS
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.governance.judgement.state import HOLD
from sim.governance.meeting import MEETING_HOUR
from sim.governance.oversight.audits import CLEARED, DISMISSED, DOUBTED
from sim.governance.oversight.suspicion import COMPARABLE_WITHIN_TICKS, whole_claim
from sim.governance.series import SERIES
from sim.governance.state import Choice
from sim.history import LEVEL, Milestone, order_of
from sim.policy import Hands
from sim.views.activity import CheckView, CrewPlace, HandoffView, WarningView
from sim.views.records import RecordsView
from sim.views.run import RunView
from sim.views.stops import Stoppage
from sim.views.subjects import ColonistView, CouncillorView, CrewView, TaskView, WorkView
