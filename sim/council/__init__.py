"""A council of weighted, moody, fireable councillors. It works with or without a colony."""

from typing import TYPE_CHECKING

from sim.core.lazy import exports

if TYPE_CHECKING:
    from sim.council.competition import AgentSet as AgentSet
    from sim.council.competition import competitive_score as competitive_score
    from sim.council.competitive import CompetitiveConfig as CompetitiveConfig
    from sim.council.competitive import CompetitiveCouncil as CompetitiveCouncil
    from sim.council.competitive import CompetitiveResult as CompetitiveResult
    from sim.council.competitive import create_competitive_council as create_competitive_council
    from sim.council.council import Council as Council
    from sim.council.councillor import Councillor as Councillor
    from sim.council.councillor import CouncillorStatus as CouncillorStatus
    from sim.council.councillor import PerformanceMetrics as PerformanceMetrics
    from sim.council.graveyard import Graveyard as Graveyard
    from sim.council.performance import TaskResult as TaskResult
    from sim.council.records import GraveyardRecord as GraveyardRecord
    from sim.council.records import HappinessEvent as HappinessEvent
    from sim.council.records import Vote as Vote
    from sim.council.settings.charter import Charter as Charter
    from sim.council.weights import vote_weight as vote_weight

_HOMES = {
    "AgentSet": "competition",
    "competitive_score": "competition",
    "CompetitiveConfig": "competitive",
    "CompetitiveCouncil": "competitive",
    "CompetitiveResult": "competitive",
    "create_competitive_council": "competitive",
    "Council": "council",
    "Councillor": "councillor",
    "CouncillorStatus": "councillor",
    "PerformanceMetrics": "councillor",
    "Graveyard": "graveyard",
    "TaskResult": "performance",
    "GraveyardRecord": "records",
    "HappinessEvent": "records",
    "Vote": "records",
    "Charter": "settings.charter",
    "vote_weight": "weights",
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
