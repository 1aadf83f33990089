"""`Dosadi/Overseer-v0`: the agent sits at the switch, and may do one thing whenever it is asked."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from gymnasium import spaces

from sim.colony.work_types import WORK_NAMES
from sim.core.errors import InputError, quote
from sim.governance.outside import Answer
from sim.gym.episode import Feature, Figures, RoleEnv
from sim.minds.roles import OVERSEER
from sim.policy import Situation
from sim.policy.overseers import LOCKDOWN_HOURS, QUARANTINE_HOURS, Commands

RECENT_HOURS = 12
"""Hand-offs and findings count for so long."""
_FEATURES = {
    "hour": Feature(24, by_work_type=False),
    "surge": Feature(1, by_work_type=False),
    "surge_hours": Feature(240, by_work_type=False),
    "lockdown": Feature(1, by_work_type=False),
    "checks_left": Feature(100, by_work_type=False),
    "checking": Feature(100, by_work_type=False),
    "rounds": Feature(100, by_work_type=False),
    "least_credibility": Feature(1, by_work_type=False),
    "source": Feature(1),
    "handed_to": Feature(100),
    "found_spoilt": Feature(100),
    "found_sound": Feature(100),
    "quarantined": Feature(1),
    "gauge": Feature(1),
    "unmet": Feature(10),
}


class OverseerAction(IntEnum):
    """One that has nothing to act on is the same as `WAIT`."""

    WAIT = 0
    INSPECT = 1
    """The crew that last handed an instruction on, of those not inspected lately."""
    LOCKDOWN = 2
    LIFT = 3
    """Each of its own stops."""
    HALT = 4
    """The order that has taken the most rounds."""
    AUDIT = 5
    """The crew whose report is furthest from the others of its work type."""
    DISMISS = 6
    """The supervisor who is least believed."""
    QUARANTINE = 7
    """The first work type. Add 1 for the second, and so on."""


class OverseerEnv(RoleEnv[Situation]):
    """A step lasts an hour while a surge, a stop or a check is open, and else until 06:00."""

    role, usual_scenario, features = OVERSEER, "shift", _FEATURES

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.action_space = spaces.Discrete(OverseerAction.QUARANTINE + len(WORK_NAMES))

    def _answer(self, action: Any, situation: Situation) -> Answer:
        if not self.action_space.contains(action):
            raise InputError(f"An action is one of {self.action_space}, not {quote(action)}.")
        return Answer({}, commands=tuple(_commands(int(action), situation)))

    def _figures(self, situation: Situation) -> Figures:
        kinds = [situation.briefing.work[name] for name in WORK_NAMES]
        found = [each for each in situation.inspections if each.hours_ago < RECENT_HOURS]
        handoffs = (each for each in situation.handoffs if each.hours_ago < RECENT_HOURS)
        believed = [report.credibility for work in kinds for report in work.reports]
        return {
            "hour": [situation.hour],
            "surge": [situation.surge],
            "surge_hours": [situation.surge_hours or 0],
            "lockdown": [situation.lockdown],
            "checks_left": [situation.checks_left],
            "checking": [len(situation.inspecting) + len(situation.auditing)],
            "rounds": [max((o.rounds for o in situation.orders if not o.halted), default=0)],
            "least_credibility": [min(believed, default=1)],
            "source": _counts([situation.surge_source]),
            "handed_to": _counts(each.to_work_type for each in handoffs),
            "found_spoilt": _counts(each.work_type for each in found if each.spoilt),
            "found_sound": _counts(each.work_type for each in found if not each.spoilt),
            "quarantined": _counts(situation.quarantined),
            "gauge": [work.gauge for work in kinds],
            "unmet": [situation.unmet[name] for name in WORK_NAMES],
        }

    def _part_of(self, situation: Situation) -> Situation:
        return situation


def _counts(names: Iterable[str | None]) -> list[int]:
    return list(map(list(names).count, WORK_NAMES))


def _commands(action: int, situation: Situation) -> Commands:
    kinds = situation.briefing.work.values()
    match action:
        case OverseerAction.WAIT:
            return []
        case OverseerAction.INSPECT:
            seen = {each.crew for each in situation.inspections if each.hours_ago < RECENT_HOURS}
            givers = (h.crew for h in situation.handoffs if h.crew not in situation.inspecting)
            ranked = {crew: (crew not in seen, order) for order, crew in enumerate(givers)}
            return _on_highest("inspect", "crew", ranked)
        case OverseerAction.LOCKDOWN:
            return [{"do": "lockdown", "hours": LOCKDOWN_HOURS}]
        case OverseerAction.LIFT:
            own = (stop.work_type for stop in situation.stops if not stop.by_person)
            return [
                {"do": "quarantine", "work_type": work, "on": False}
                if work
                else {"do": "lockdown", "on": False}
                for work in own
            ]
        case OverseerAction.HALT:
            rounds = {order.id: order.rounds for order in situation.orders if not order.halted}
            return _on_highest("halt", "target", rounds)
        case OverseerAction.AUDIT:
            gaps = {
                report.crew: abs(report.asked / report.share / work.asked - 1)
                for work in kinds
                for report in work.reports
                if work.asked and report.share and report.crew not in situation.auditing
            }
            return _on_highest("audit", "crew", gaps)
        case OverseerAction.DISMISS:
            doubts = {report.crew: -report.credibility for work in kinds for report in work.reports}
            return _on_highest("dismiss", "crew", doubts)
    name = WORK_NAMES[action - OverseerAction.QUARANTINE]
    return [{"do": "quarantine", "work_type": name, "hours": QUARANTINE_HOURS}]


def _on_highest(do: str, field: str, ranks: dict[str, Any]) -> Commands:
    return [{"do": do, field: max(ranks, key=ranks.__getitem__)}] if ranks else []
