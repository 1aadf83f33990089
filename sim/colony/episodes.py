"""Episodes: what a colonist lived or saw.

A colony makes a dozen a day for each colonist, so they are kept as short tuples of integers
(traces), and are spelled out in full only when somebody looks.
"""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto

import attrs

from sim.colony.people import Trace, crew_id
from sim.colony.wards import PLACES
from sim.colony.work_types import WORK_TYPES


class EpisodeVerb(IntEnum):
    VISITED = 0  # where: place; values: ticks waited
    WORKED = 1  # where: work type; values: tag bits
    SUPERVISOR_REPORT_SUBMITTED = 2  # work type; log number, crew, episodes, strain, incidents
    PROMOTED = 3  # work type; crew
    REASSIGNED = 4  # work type, or -1 for the reserve
    SYSTEM_ALERT = 5  # work type; risk, from 1 for medium


STRAIN, OVERWORKED, QUEUE, INCIDENT, FAILURE = 1, 2, 4, 8, 16
STRAINED = STRAIN | OVERWORKED
WENT_WRONG = INCIDENT | FAILURE
_TAG_NAMES = {
    STRAIN: "strain",
    OVERWORKED: "overworked",
    QUEUE: "queue",
    INCIDENT: "incident",
    FAILURE: "failure",
}


class EpisodeChannel(Enum):
    DIRECT = auto()
    OBSERVED = auto()


class EpisodeTargetType(Enum):
    SELF = auto()
    AGENT = auto()
    PLACE = auto()


class EpisodeGoalRelation(Enum):
    SUPPORTS = auto()
    THWARTS = auto()


class EpisodeOutcome(Enum):
    SUCCESS = auto()
    FAILURE = auto()


@attrs.frozen
class EmotionSnapshot:
    valence: float
    arousal: float
    threat: float


@attrs.frozen(kw_only=True)
class Episode:
    episode_id: str
    owner_agent_id: str
    tick: int
    location_id: str | None = None
    channel: EpisodeChannel = EpisodeChannel.DIRECT
    target_type: EpisodeTargetType = EpisodeTargetType.SELF
    target_id: str
    verb: EpisodeVerb
    summary_tag: str
    goal_relation: EpisodeGoalRelation = EpisodeGoalRelation.SUPPORTS
    goal_relevance: float = 0.3
    outcome: EpisodeOutcome = EpisodeOutcome.SUCCESS
    emotion: EmotionSnapshot = EmotionSnapshot(0.3, 0.2, 0.0)
    importance: float = 0.3
    reliability: float = 0.9
    tags: frozenset[str] = frozenset()
    details: Mapping[str, str | float] = attrs.Factory(dict)


def spell_out(trace: Trace, owner: int) -> Episode:
    """The episode as colonist number `owner` has it: lived, or observed if another acted."""
    tick, code, actor, where, *values = trace
    verb = EpisodeVerb(code)
    episode = Episode(
        episode_id=f"episode:{owner}:{tick}:{actor}:{code}",
        owner_agent_id=f"colonist:{owner}",
        tick=tick,
        target_id=f"colonist:{actor}",
        verb=verb,
        summary_tag=verb.name.lower(),
    )
    if verb is EpisodeVerb.VISITED:
        return _visit(episode, PLACES[where], values[0])
    work = WORK_TYPES[where].value if where >= 0 else "reserve"
    if verb is EpisodeVerb.WORKED:
        return _work(episode, work, values[0], seen=actor != owner)
    if verb is EpisodeVerb.SUPERVISOR_REPORT_SUBMITTED:
        return _report(episode, work, *values)
    if verb is EpisodeVerb.SYSTEM_ALERT:
        return attrs.evolve(
            episode,
            goal_relation=EpisodeGoalRelation.THWARTS,
            emotion=EmotionSnapshot(-0.3, 0.5, 0.2 * values[0]),
            importance=0.6,
            tags=frozenset({"system_alert"}),
            details={"work_type": work.upper()},
        )
    return attrs.evolve(episode, importance=0.7, details={"work_type": work.upper()})


def _visit(episode: Episode, place: str, wait: int) -> Episode:
    return attrs.evolve(
        episode,
        location_id=place,
        target_type=EpisodeTargetType.PLACE,
        target_id=place,
        emotion=EmotionSnapshot(-0.1 if wait else 0.1, 0.1, 0.0),
        importance=0.1,
        details={"wait_ticks": wait},
    )


def _work(episode: Episode, work: str, bits: int, *, seen: bool) -> Episode:
    failed = bool(bits & WENT_WRONG)
    return attrs.evolve(
        episode,
        location_id=work,
        channel=EpisodeChannel.OBSERVED if seen else EpisodeChannel.DIRECT,
        target_type=EpisodeTargetType.AGENT if seen else EpisodeTargetType.SELF,
        goal_relation=EpisodeGoalRelation.THWARTS if failed else EpisodeGoalRelation.SUPPORTS,
        goal_relevance=0.6,
        outcome=EpisodeOutcome.FAILURE if failed else EpisodeOutcome.SUCCESS,
        emotion=EmotionSnapshot(-0.4 if bits else 0.2, 0.5 if bits else 0.2, 0.6 * failed),
        importance=0.8 if failed else 0.2,
        reliability=0.8 if seen else 1.0,
        tags=frozenset({work, *(name for bit, name in _TAG_NAMES.items() if bits & bit)}),
    )


def _report(episode: Episode, work: str, *values: int) -> Episode:
    log, crew, episodes, strain, incidents = values
    return attrs.evolve(
        episode,
        tags=frozenset({"report", "supervisor", "crew", work}),
        details={
            "log_id": f"admin_log:{log}",
            "work_type": work.upper(),
            "crew_id": crew_id(work, crew),
            "episodes_work_related": float(episodes),
            "episodes_strain": float(strain),
            "episodes_incidents": float(incidents),
        },
    )
