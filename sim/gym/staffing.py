"""`Dosadi/Staffing-v0`: the agent is the policy, and says each day how many hands are needed."""

from typing import Any

import numpy as np
from gymnasium import spaces

from sim.colony.work_types import WORK_NAMES
from sim.core.errors import InputError, quote
from sim.governance.outside import Answer
from sim.gym.episode import Feature, Figures, RoleEnv
from sim.minds.roles import POLICY
from sim.policy import Briefing, Forecast, Situation

WIDEST = 4.0
"""An action of 1 asks for so many times the founding staff, and one of -1 for that part of it."""
_NO_FORECAST = Forecast("", "", in_days=0, load=0, days=0, belief=0)
_FEATURES = {
    "staff": Feature(10),
    "gauge": Feature(1),
    "reported": Feature(1),
    "asked": Feature(10),
    "undone": Feature(30),
    "fixed": Feature(1),
    "forecast_in_days": Feature(10),
    "forecast_load": Feature(10),
    "forecast_days": Feature(30),
    "forecast_belief": Feature(1),
    "reserve": Feature(1, by_work_type=False),
}


class StaffingEnv(RoleEnv[Briefing]):
    """Staff and work are in founding staffs of their work type, so they suit any population."""

    role, usual_scenario, features = POLICY, "founding", _FEATURES

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.action_space = spaces.Box(-1, 1, (len(WORK_NAMES),), np.float32)

    def _answer(self, action: Any, briefing: Briefing) -> Answer:
        given = np.asarray(action, float)
        if given.shape != (len(WORK_NAMES),) or np.isnan(given).any():
            raise InputError(
                f"An action is {len(WORK_NAMES)} numbers from -1 to 1, not {quote(given.tolist())}."
            )
        powers = zip(WORK_NAMES, given.clip(-1, 1).tolist(), strict=True)
        return Answer({name: briefing.work[name].founding * WIDEST**up for name, up in powers})

    def _figures(self, briefing: Briefing) -> Figures:
        kinds = [briefing.work[name] for name in WORK_NAMES]
        by_belief = sorted(briefing.forecasts, key=lambda each: each.belief)
        likeliest = {each.work_type: each for each in by_belief}
        forecasts = [likeliest.get(name, _NO_FORECAST) for name in WORK_NAMES]
        return {
            "staff": [(work.staff + work.incoming) / work.founding for work in kinds],
            "gauge": [work.gauge for work in kinds],
            "reported": [work.asked is not None for work in kinds],
            "asked": [(work.asked or 0) / work.founding for work in kinds],
            "undone": [(work.undone or 0) / work.founding for work in kinds],
            "fixed": [work.fixed for work in kinds],
            "forecast_in_days": [each.in_days for each in forecasts],
            "forecast_load": [each.load for each in forecasts],
            "forecast_days": [each.days for each in forecasts],
            "forecast_belief": [each.belief for each in forecasts],
            "reserve": [briefing.reserve / briefing.population],
        }

    def _part_of(self, situation: Situation) -> Briefing:
        return situation.briefing
