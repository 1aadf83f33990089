"""The snapshot's schema: which fields of which classes are stored, in what order and by what key.

Only what is listed here reaches a save or a digest, so the runtime classes are free to change.
A released list is never edited, for its model's digests hash exactly those keys in that order.
To store more, add a version to `FIELDS`: an older save then gets the new fields' defaults, or
whatever a step in `migrations.py` gives them.
"""

import functools
from collections import deque
from collections.abc import Mapping
from datetime import datetime
from typing import Any, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn_from_attrs, make_dict_unstructure_fn_from_attrs

from sim.colony.reports import AdminLog, AdminLogEntry
from sim.colony.shocks import ActiveShock, ComingShock, Shocks
from sim.colony.unmet import WorkCount, WorkMeter
from sim.core.records import Link
from sim.core.schedule import Schedule
from sim.council.councillor import Councillor, FormalWarning, PerformanceMetrics, WinRecord
from sim.council.records import Ballot, GraveyardRecord, HappinessChange, Vote
from sim.council.roster import CouncilState
from sim.events import Event
from sim.governance.judgement import state as judgement
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.governance.oversight import state as oversight
from sim.governance.series import DayRecord
from sim.governance.state import OfficeState, Task, WorkState
from sim.history import History, Milestone
from sim.policy import PastDay
from sim.supervision.memory import MemoryStore
from sim.supervision.surge import Batch, SurgeDetector

FIELDS: dict[int, dict[type, str]] = {
    1: {
        Schedule: "entries sequence",
        AdminLog: "entries next_seq strain_high queue_chronic",
        AdminLogEntry: """
            log_id author_agent_id author_name work_type crew_id crew_size tick_start tick_end
            metrics flags notes
        """,
        Shocks: "next_seeded opened active",
        ActiveShock: "work_type load until record",
        CouncilState: """
            councillors day seated votes raised_alerts evaluations_skipped orders_today
            recent_workload rounds votes_held votes_contested tasks tasks_failed fired quit
            spawned
        """,
        Councillor: """
            id name specialization performance happiness aptitude created_at starting_success_rate
            seat senior suspended away_days probation_days probation_tasks light_vote warning
            struggling mentor last_bonus_day task_count success_count outcomes task_streak
            failures open_tasks tasks_since_break worked_today weight_boost weight_cap
            rebalance_cap votes_cast standing ledger memories trend
        """,
        PerformanceMetrics: "quality_score speed_score feedback_score success_rate",
        FormalWarning: "day final record",
        WinRecord: "wins losses streak recent",
        HappinessChange: "id tick councillor_id event change happiness reason caused_by",
        Vote: "id tick question kind subject councils ballots tally winner outcome caused_by",
        Ballot: "councillor councillor_id choice confidence weight",
        OfficeState: "work tasks locked_since meeting_held_up",
        WorkState: "shortfall calm_days pinned pin_record stranded",
        Task: """
            record choice work_type wanted councillor_id pattern donors doubt strain_before stage
            found loops depth reflections refused elapsed held disturbed handover trail
        """,
        MemoryStore: "lockdown halts counts",
        History: """
            limit reports votes alerts events happiness graves milestones days unread acknowledged
        """,
        GraveyardRecord: """
            councillor_id councillor_name reason final_metrics vote_history total_votes wins
            losses created_at terminated_at tick caused_by
        """,
        Milestone: "tick kind text record_id",
        DayRecord: "tick values",
    },
    2: {
        CouncilState: "votes_swung",
        Vote: "rule movers unweighted_winner",
        Ballot: "ranking",
        OfficeState: "judgement oversight",
        Task: "reserve_first audit runaway tied_up work_lost runaway_record",
        judgement.JudgementState: "councillors seats recent last_given last_taken meeting",
        judgement.Judgement: "errors estimate right",
        judgement.Meeting: "rulebook agenda paper",
        judgement.BallotPaper: "options stances councils subject caused_by",
        judgement.Option: "label transfers movers",
        judgement.Stance: "ranking approved confidence",
        judgement.Transfer: "source goal count",
        Estimate: "id tick councillor_id name hands source reason prompt caused_by",
        EstimateMark: "id tick councillor_id name estimated reported mark passed caused_by",
        PastDay: "day staff gauge asked undone",
        oversight.OversightState: """
            credibility audits dismissed dismissed_liars quarantined_since outbreak outbreak_due
            surge delegations
        """,
        oversight.OpenAudit: "crew_id crew_label author_id author_name claimed actual",
        oversight.Credibility: "value record",
        oversight.Outbreak: "carriers chain uptakes",
        oversight.Carrier: "hours_worked hours_idle",
        oversight.Uptake: "tick crew handed_by record",
        oversight.Delegation: "record work_type",
        SurgeDetector: "batches since",
        Batch: "start events",
        History: "estimates estimate_marks milestones_ahead",
        WorkMeter: "counted_from today yesterday earlier",
        WorkCount: "asked lapsed",
    },
    3: {
        Shocks: "coming",
        ComingShock: "work_type load days starts caused_by usual_days again_days name",
        ActiveShock: "name",
        judgement.JudgementState: "forecasts",
        judgement.ForecastState: "open outcomes all_outcomes made",
        judgement.OpenForecast: """
            record councillor_id by work_type starts load days asked_before confirmed
        """,
        EstimateMark: "miss miss_unchanged",
        History: "sums",
        WorkMeter: "booked_from waiting lapsed stopped_today stopped_yesterday",
        oversight.OversightState: """
            instructions instructions_arisen last_arose handoffs surge_truths surges_harmful
            inspections inspections_made checks_day checks_spent
        """,
        oversight.Instruction: """
            number harmful wide habits reached chain trail handed_at held_at rework work_spoilt
            leaks forgotten
        """,
        oversight.Habit: "taken_at lasts_hours hours_worked rest",
        oversight.Rework: "due work_type worker_days",
        oversight.SurgeTruth: "record ended instructions harmful wide origin",
        oversight.HandoffSeen: "tick giver taker",
        oversight.CrewInspection: "record crew_id due spoilt instructions done",
    },
}
"""The fields that each version of the schema added."""
SCHEMA_VERSION = max(FIELDS)
"""A world is always written in the schema of its model. All else has this, the newest."""

OLD_KEYS: dict[tuple[type, str], str] = {
    (OfficeState, "work"): "desks",
    (History, "milestones"): "marks",
    (History, "milestones_ahead"): "marks_ahead",
}
"""The key under which a field has been stored since before it was renamed."""


def stored_fields(cls: type, version: int = SCHEMA_VERSION) -> list[str]:
    added = (fields.get(cls, "") for since, fields in FIELDS.items() if since <= version)
    return " ".join(added).split()


@functools.cache
def converter(version: int) -> cattrs.Converter:
    """Between the runtime classes and the plain data of that version of the schema."""
    made = cattrs.Converter(
        detailed_validation=False, unstruct_collection_overrides={set: sorted, deque: list}
    )

    def dumper(cls: type) -> Any:
        fields, keys = _layout(cls, version)
        return make_dict_unstructure_fn_from_attrs(fields, cls, made, **keys)

    def loader(cls: type) -> Any:
        fields, keys = _layout(cls, version)
        return make_dict_structure_fn_from_attrs(fields, cls, made, **keys)

    made.register_unstructure_hook_factory(attrs.has, dumper)
    made.register_structure_hook_factory(attrs.has, loader)
    made.register_unstructure_hook(Event, Event.to_table)
    made.register_structure_hook(Event, lambda table, _: Event.from_table(table))
    # Numbers pass as they are: were 100 to come back as 100.0, the digest would change.
    made.register_structure_hook(float, lambda value, _: value)
    made.register_unstructure_hook(Link, lambda link: link)
    made.register_structure_hook(Link, lambda pair, _: Link(*pair))
    made.register_unstructure_hook(datetime, datetime.isoformat)
    made.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
    # A record's read-only mappings hold JSON values already.
    made.register_unstructure_hook_func(_is_mapping, lambda mapping: mapping)
    made.register_structure_hook_func(_is_mapping, lambda mapping, _: mapping)
    return made


def _layout(cls: type, version: int) -> tuple[list["attrs.Attribute[Any]"], dict[str, Any]]:
    """The fields to store, and cattrs' overrides for those whose key is not their name."""
    names = stored_fields(cls, version)
    if not names:
        raise TypeError(f"{cls.__name__} is not in version {version} of the snapshot's schema.")
    keys = {name: cattrs.override(rename=OLD_KEYS.get((cls, name))) for name in names}
    return [attrs.fields_dict(cls)[name] for name in names], keys


def _is_mapping(kind: Any) -> bool:
    return get_origin(kind) is Mapping
