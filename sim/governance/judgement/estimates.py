"""Each councillor's own estimate of the hands that each work type needs."""

import functools
import math

from sim import events
from sim.colony.work_types import WORK_TYPES
from sim.core.numbers import grow
from sim.core.records import Link, Recorder
from sim.council.councillor import Councillor
from sim.governance.baselines import true_demand
from sim.governance.evidence import OWN_FIELD_NOISE, unskill_of
from sim.governance.judgement.belief import own_belief
from sim.governance.judgement.records import Estimate
from sim.governance.judgement.seats import source_of
from sim.governance.judgement.state import Judgement, Transfer
from sim.governance.office import Office
from sim.governance.outside import Answer
from sim.governance.settings import is_outside
from sim.policy import Briefing, Hands, hands_foreseen, hands_needed


def make_estimates(office: Office, briefing: Briefing, rulebook: list[Transfer], on: Link) -> None:
    """One from everyone who is in the room. `on` is the record of the briefing."""
    state = office.state.judgement
    state.councillors = {
        councillor.id: _next_day(office, state.councillors.get(councillor.id))
        for councillor in office.council.councillors
    }
    for councillor in office.council.available:
        judgement, source = state.councillors[councillor.id], source_of(office, councillor)
        if is_outside(source):
            answer = office.answers[councillor.id]
        elif source:
            answer = Answer(_of_baseline(office, source, briefing, rulebook))
        else:
            answer = Answer(_own_estimate(office, councillor, judgement, briefing))
        judgement.estimate = record_estimate(
            office.recorder, councillor, source, answer, briefing, on
        )


def record_estimate(
    recorder: Recorder,
    councillor: Councillor | None,
    source: str,
    answer: Answer,
    briefing: Briefing,
    *causes: Link,
) -> Estimate:
    """Of a councillor, or of a policy that governs alone. An abstention raises an alert."""
    hands = {
        name: round(answer.figures.get(name, work.staff + work.incoming), 1)
        for name, work in briefing.work.items()
    }
    estimate = Estimate(
        recorder.next_id("estimate"),
        recorder.tick,
        councillor.id if councillor else "",
        councillor.name if councillor else "The policy",
        {} if answer.problem else hands,
        source,
        answer.problem or answer.reason,
        answer.prompt,
        causes,
    )
    record = recorder.emit(estimate)
    if answer.problem:
        text = f"{estimate.name} abstains: {answer.problem}"
        recorder.note(
            events.Abstained, text, estimate.councillor_id, risk="medium", caused_by=(record,)
        )
    return estimate


def estimates_in_hand(office: Office) -> dict[Councillor, Estimate]:
    """Today's, of those who are in the room and have not abstained."""
    known = office.state.judgement.councillors
    latest = {c: known[c.id].estimate for c in office.council.available if c.id in known}
    return {councillor: each for councillor, each in latest.items() if each and each.hands}


def _next_day(office: Office, yesterday: Judgement | None) -> Judgement:
    """Part of each error lasts, and the rest is new, so that its size stays the same."""
    rng, kept = office.streams["judgement"], office.settings.estimates.persistence
    fresh = [rng.normalvariate(0, 1) for _ in WORK_TYPES]
    if yesterday is None:
        return Judgement(fresh)
    renewed = math.sqrt(1 - kept * kept)
    errors = [kept * old + renewed * new for old, new in zip(yesterday.errors, fresh, strict=True)]
    return Judgement(errors, None, yesterday.right)


def _own_estimate(
    office: Office, councillor: Councillor, judgement: Judgement, briefing: Briefing
) -> Hands:
    """The reports and the forecasts as far as they believe them, bent by their error of reading."""
    hands = hands_foreseen(briefing, functools.partial(own_belief, office, councillor))
    rules, unskill = office.settings.estimates, unskill_of(councillor)
    spread = rules.error * office.staffing.reading_noise * unskill * unskill
    for work, error in zip(WORK_TYPES, judgement.errors, strict=True):
        if work.field == councillor.specialization:
            hands[work] *= (1 + rules.lean) * grow(OWN_FIELD_NOISE * spread * error)
        else:
            hands[work] *= grow(spread * error)
    return hands


def _of_baseline(
    office: Office, source: str, briefing: Briefing, rulebook: list[Transfer]
) -> Hands:
    """A baseline in a seat asks for the staff that it would have if it governed alone."""
    if source == "formula":
        return hands_needed(briefing)
    if source == "oracle":
        return {work.value: true_demand(office.colony, work) for work in WORK_TYPES}
    hands = {name: work.staff + work.incoming for name, work in briefing.work.items()}
    for transfer in rulebook if source == "rulebook" else ():
        hands[transfer.subject] += transfer.count if transfer.goal else -transfer.count
    return hands
