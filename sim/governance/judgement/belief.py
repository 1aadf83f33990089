"""How far a forecast is believed: by its author's weight and record."""

import math
from collections.abc import Mapping, Sequence

from sim.core.clock import TICKS_PER_DAY
from sim.core.numbers import grow, mean
from sim.council.councillor import Councillor
from sim.governance.evidence import unskill_of
from sim.governance.judgement.state import OpenForecast
from sim.governance.office import Office
from sim.policy import Forecast

PREJUDICE = 0.9
"""A listener's own odds are out by up to 31% at skill 0.85, and by 96% at 0.4."""


def record_of(outcomes: Sequence[bool]) -> tuple[int, int]:
    """The hits and the false alarms."""
    return sum(outcomes), len(outcomes) - sum(outcomes)


def relative_weight(office: Office, councillor_id: str) -> float:
    """Their weight against the council's mean. One who has left counts as the lightest."""
    return _relative_weight(_weights(office), councillor_id)


def belief_in(office: Office, councillor_id: str) -> float:
    """The chance that the council gives a warning of theirs.

    A beat sees about one shock a month, so their own record is short. The whole council's counts
    as much, and their weight says the rest.
    """
    return _belief(office, councillor_id, relative_weight(office, councillor_id))


def briefed_forecasts(office: Office) -> tuple[Forecast, ...]:
    """The open forecasts as a policy is given them."""
    forecasts = office.state.judgement.forecasts.open
    weights = _weights(office) if forecasts else {}
    return tuple(_as_briefed(office, each, weights) for each in forecasts)


def own_belief(office: Office, listener: Councillor, forecast: Forecast) -> float:
    """The council's belief, bent by this listener's lasting opinion of its author."""
    opinion = 2 * office.streams.chance("opinion", listener.id, forecast.by) - 1
    odds_for = forecast.belief * grow(PREJUDICE * unskill_of(listener) * opinion)
    return odds_for / (odds_for + 1 - forecast.belief)


def _weights(office: Office) -> dict[str, float]:
    return {each.id: each.vote_weight for each in office.council.councillors}


def _relative_weight(weights: Mapping[str, float], councillor_id: str) -> float:
    usual = mean(weights.values())
    return weights.get(councillor_id, min(weights.values(), default=0.0)) / usual if usual else 1.0


def _belief(office: Office, councillor_id: str, weight: float) -> float:
    state = office.state.judgement.forecasts
    odds = math.sqrt(_odds_of(state.outcomes.get(councillor_id, [])) * _odds_of(state.all_outcomes))
    odds *= math.prod([weight] * office.settings.forecasts.weight_power)
    return odds / (1 + odds)


def _as_briefed(office: Office, forecast: OpenForecast, weights: Mapping[str, float]) -> Forecast:
    in_days = (forecast.starts - office.recorder.tick) / TICKS_PER_DAY
    author = forecast.councillor_id
    weight = _relative_weight(weights, author)
    hits, false_alarms = record_of(office.state.judgement.forecasts.outcomes.get(author, []))
    return Forecast(
        by=forecast.by,
        work_type=forecast.work_type.value,
        in_days=round(max(0.0, in_days), 2),
        load=forecast.load,
        days=round(max(0.0, forecast.days + min(0.0, in_days)), 2),
        hits=hits,
        false_alarms=false_alarms,
        weight=round(weight, 3),
        belief=1.0 if forecast.confirmed else round(_belief(office, author, weight), 3),
        asked_before=forecast.asked_before,
    )


def _odds_of(outcomes: Sequence[bool]) -> float:
    hits, false_alarms = record_of(outcomes)
    return (hits + 1) / (false_alarms + 1)
