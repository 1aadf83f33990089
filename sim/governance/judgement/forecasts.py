"""Forecasts: councillors walk their beats and warn of shocks, and later reports settle each one."""

import math

from sim import events
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, day_of, ticks
from sim.core.numbers import clamp, grow
from sim.core.text import plural
from sim.council.councillor import Councillor
from sim.council.performance import record_mark
from sim.governance.evidence import unskill_of
from sim.governance.judgement.belief import belief_in, record_of, relative_weight
from sim.governance.judgement.briefing import work_as_reported
from sim.governance.judgement.state import OpenForecast
from sim.governance.office import Office
from sim.policy import Work
from sim.policy.need import HEADROOM

OUTCOMES_KEPT = 20
SIZE_ERROR = 0.7
"""A shock's size and length are misjudged by up to 21% at skill 0.85, and 52% at 0.4."""
RISE_FOR_A_HIT = 0.25
"""The share of the forecast rise that reports must show. Their first day may be only part of it."""
DAYS_TO_SHOW = 1.1
"""After its forecast start, by when any shock has reached the reports."""


def beat_of(councillor: Councillor) -> list[WorkType]:
    """The work types that they walk each day: those of their field."""
    return [work for work in WORK_TYPES if work.field == councillor.specialization]


def hear_forecasts(office: Office) -> None:
    """Settle the open forecasts by today's reports, and take new ones from those in the room."""
    state = office.state.judgement.forecasts
    state.open = [forecast for forecast in state.open if _stays_open(office, forecast)]
    for councillor in office.council.available:
        for work in beat_of(councillor):
            _walk(office, councillor, work)
    known = {each.councillor_id for each in state.open} | {c.id for c in office.council.councillors}
    state.outcomes = {who: outcomes for who, outcomes in state.outcomes.items() if who in known}


def _walk(office: Office, councillor: Councillor, work: WorkType) -> None:
    """They get one chance at a shock: on the first walk after its signs appear."""
    now, rules, shocks = office.recorder.tick, office.settings.forecasts, office.settings.shocks
    skill, horizon = clamp(councillor.skill), now + ticks(shocks.signs_days)

    def chance(what: str) -> float:
        return office.streams.chance("forecast", what, day_of(now), councillor.id, work)

    def misjudged(what: str) -> float:
        return grow(SIZE_ERROR * unskill_of(councillor) * (2 * chance(what) - 1))

    showing = [each for each in office.colony.shocks.coming if each.starts <= horizon]
    fresh = (each for each in showing if each.starts > horizon - TICKS_PER_DAY)
    shock = next((each for each in fresh if each.work_type is work), None)
    if shock and chance("notice") < rules.notice + (1 - rules.notice) * skill:
        starts, load, days = shock.starts, shock.load, shock.days
    elif showing and chance("imagine") < rules.false_alarms * math.prod([1 - skill] * 3):
        # They take the signs of a shock elsewhere for their own, and it sounds like any warning.
        starts = horizon - ticks(chance("start"))
        load = shocks.min_load + (shocks.max_load - shocks.min_load) * chance("load")
        days = shocks.min_days + (shocks.max_days - shocks.min_days) * chance("days")
    else:
        return
    if load > 1 and starts > now:
        load, days = 1 + (load - 1) * misjudged("size"), days * misjudged("length")
        # Real shocks begin on the hour, so any other time would give a false alarm away.
        starts += -starts % TICKS_PER_HOUR
        _warn(office, councillor, work, starts, round(load, 2), round(days, 1))


def _warn(
    office: Office, councillor: Councillor, work: WorkType, starts: int, load: float, days: float
) -> None:
    state, in_days = office.state.judgement.forecasts, (starts - office.recorder.tick) / ticks(1)
    hits, false_alarms = record_of(state.outcomes.get(councillor.id, []))
    record = office.recorder.note(
        events.ForecastMade,
        f"{councillor.name} warns: {work.label}, in {plural(max(1, round(in_days)), 'day')}",
        work.value,
        councillor_id=councillor.id,
        by=councillor.name,
        in_days=round(in_days, 2),
        load=load,
        days=days,
        hits=hits,
        false_alarms=false_alarms,
        weight=round(relative_weight(office, councillor.id), 3),
        belief=round(belief_in(office, councillor.id), 3),
    )
    reported = work_as_reported(office, work)
    before = reported.founding / HEADROOM if reported.asked is None else reported.asked
    state.made += 1
    state.open.append(
        OpenForecast(record, councillor.id, councillor.name, work, starts, load, days, before)
    )


def _stays_open(office: Office, forecast: OpenForecast) -> bool:
    """A hit stays only until reports tell the shock's full size, which they judge better."""
    days_in = (office.recorder.tick - forecast.starts) / TICKS_PER_DAY
    if forecast.confirmed:
        return False
    if days_in < 0:
        return True
    reported = work_as_reported(office, forecast.work_type)
    rise = (forecast.load - 1) * reported.founding / HEADROOM
    asked = reported.asked
    if asked is not None and asked - forecast.asked_before > RISE_FOR_A_HIT * rise:
        forecast.confirmed = True
        _settle(office, forecast, reported, hit=True)
        return days_in <= DAYS_TO_SHOW
    if days_in > DAYS_TO_SHOW:
        # After a stop, or with no news of that day, nobody can say that nothing came.
        on_time = days_in <= DAYS_TO_SHOW + 1 and any(r.hours_ago < 24 for r in reported.reports)
        _settle(office, forecast, reported, hit=False if on_time else None)
        return False
    return True


def _settle(office: Office, forecast: OpenForecast, reported: Work, hit: bool | None) -> None:
    """It counts towards its author's performance as a mark does."""
    verdict = {True: "came true", False: "was a false alarm", None: "went untested"}[hit]
    record = office.recorder.note(
        events.ForecastSettled,
        f"{forecast.by}'s warning for {forecast.work_type.label} {verdict}",
        forecast.work_type.value,
        councillor_id=forecast.councillor_id,
        by=forecast.by,
        hit=hit,
        asked_before=round(forecast.asked_before, 1),
        asked=None if reported.asked is None else round(reported.asked, 1),
        caused_by=(forecast.record,),
    )
    if hit is None:
        return
    state, author = office.state.judgement.forecasts, forecast.councillor_id
    state.outcomes[author] = [*state.outcomes.get(author, []), hit][-OUTCOMES_KEPT:]
    state.all_outcomes = [*state.all_outcomes, hit][-OUTCOMES_KEPT:]
    if councillor := office.council.by_id(author):
        record_mark(councillor, float(hit), hit, record)
