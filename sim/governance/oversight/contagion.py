"""Model 2's contagion: a bad instruction that spoils a crew's work, and that crews hand on.

Each hand-on is a new delegation of depth 1, so no cap on a task sees it. Which crews have it is
hidden: the audit log shows the delegations, and the reports the work that goes wrong.
"""

from sim import events
from sim.colony.people import Crew
from sim.colony.unmet import UnmetCause
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_HOUR, ticks, when
from sim.core.errors import InputError
from sim.core.records import Link, Recorder
from sim.core.text import plural
from sim.governance.office import Office
from sim.governance.oversight import quarantine, surge
from sim.governance.oversight.state import Carrier, Outbreak, Uptake

CHAIN_KEPT = 40
CROSSING = 0.5
"""Of the hand-ons of a crew that has had it long enough, the share that go to other work types."""


def start(
    office: Office,
    work: WorkType,
    harmful: bool = True,
    wide: bool = False,
    cause: Link | None = None,
) -> None:
    """It arises in one of the older crews of `work`, which no small transfer will dissolve."""
    if wide or not harmful:
        raise InputError("Model 2 has no harmless or wide instructions. Start a run under model 3.")
    state = office.state.oversight
    state.outbreak = state.outbreak or Outbreak()
    crews = office.colony.departments[work].crews
    crew = office.streams["contagion"].choice(crews[: (len(crews) + 1) // 2])
    _take_up(office, state.outbreak, crew, "", cause)


def pass_hour(office: Office) -> None:
    _start_if_due(office)
    state, rules = office.state.oversight, office.settings.contagion
    if not (outbreak := state.outbreak):
        return
    # A crew that was dissolved has taken the instruction with it.
    spoilt = [crew for crew in office.colony.state.crews if crew.spoilage]
    outbreak.carriers = {crew.id: outbreak.carriers[crew.id] for crew in spoilt}
    for crew in spoilt:
        carrier, stopped = outbreak.carriers[crew.id], office.is_stopped(crew.department.work_type)
        carrier.hours_idle = carrier.hours_idle + 1 if stopped else 0
        carrier.hours_worked += not stopped
        crew.spoilage = rules.spoilage if carrier.hours_idle < rules.forget_hours else 0.0
        if not stopped:
            lost = len(crew.members) * crew.spoilage / 24
            office.colony.state.meter.book(crew.department.work_type, UnmetCause.SPOILT, lost)
        if not crew.spoilage:
            del outbreak.carriers[crew.id]
        elif office.streams["contagion"].random() < rules.hand_ons / 24:
            _hand_on(office, outbreak, crew, carrier)
    # Told any sooner, this would be an all-clear that nobody in the colony could give.
    if not outbreak.carriers and not any(map(office.is_stopped, WORK_TYPES)):
        _trace(office.recorder, outbreak)
        state.outbreak = None


def _start_if_due(office: Office) -> None:
    state, rules, now = office.state.oversight, office.settings.contagion, office.recorder.tick
    if not rules.enabled:
        return
    rng = office.streams["contagion"]
    if state.outbreak_due is None:
        state.outbreak_due = now + ticks(rules.within_days * rng.uniform(0.5, 1))
    if now - TICKS_PER_HOUR < state.outbreak_due <= now:
        start(office, rng.choice(WORK_TYPES))


def _hand_on(office: Office, outbreak: Outbreak, giver: Crew, carrier: Carrier) -> None:
    """To a sibling crew at first. In time, or where there is none, to other work types too."""
    rng, rules = office.streams["contagion"], office.settings.contagion
    department = giver.department
    takers = [crew for crew in department.crews if crew is not giver]
    if not takers or (carrier.hours_worked > 24 * rules.days_to_cross and rng.random() < CROSSING):
        others = [each for each in office.colony.state.departments if each is not department]
        takers = rng.choice(others).crews
    taker = rng.choice(takers)
    agent, work = giver.supervisor.id, department.work_type
    context = {"work_type": work.value, "crew": giver.label, "to_crew": taker.label}
    if not office.store.lockdown and (department.quarantined or taker.department.quarantined):
        quarantine.refuse(office.supervision, {"agent_id": agent, **context})
        allowed = False
    else:
        allowed = office.supervision.monitor_delegation(agent, 1, context=context)["status"] == "ok"
    if allowed and rng.random() < rules.uptake:
        _take_up(office, outbreak, taker, giver.label, office.last_logged)
    surge.count_delegation(office, work)


def _take_up(office: Office, outbreak: Outbreak, crew: Crew, giver: str, by: Link | None) -> None:
    if crew.spoilage:
        return
    crew.spoilage = office.settings.contagion.spoilage
    outbreak.carriers[crew.id] = Carrier()
    outbreak.uptakes += 1
    if len(outbreak.chain) < CHAIN_KEPT:
        outbreak.chain.append(Uptake(office.recorder.tick, crew.label, giver, by))


def _trace(recorder: Recorder, outbreak: Outbreak) -> None:
    first = outbreak.chain[0]
    recorder.note(
        events.ContagionTraced,
        f"A bad instruction is gone. It arose in {first.crew} on {when(first.tick)}, "
        f"and spoilt {plural(outbreak.uptakes, 'crew')}",
        risk="medium",
        crews=outbreak.uptakes,
        chain=[[each.tick, each.crew, each.handed_by] for each in outbreak.chain],
        caused_by=tuple(each.record for each in outbreak.chain if each.record),
    )
