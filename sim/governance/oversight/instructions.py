"""Instructions: ways of working that crews hand to each other. Most are harmless; some spoil work.

Harmless and harmful ones spread, fade and are logged exactly alike, and no event tells of one
until it is gone. Chance is drawn by instruction, crew and hour, so that two answers to a surge
meet the same luck.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from sim import events
from sim.colony.people import Crew
from sim.colony.unmet import UnmetCause
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_HOUR, ticks, when
from sim.core.records import Link, Recorder
from sim.core.text import plural
from sim.governance.office import Office
from sim.governance.oversight import quarantine, surge_truths
from sim.governance.oversight.state import Habit, HandoffSeen, Instruction, Rework, Uptake
from sim.governance.settings import ContagionSettings

T = TypeVar("T")

CHAIN_KEPT = 40
HANDOFFS_KEPT = 400
WIDE_CROSSING, LOCAL_CROSSING = 0.7, 1 / 3
"""The share of hand-offs that go to other work types; for a local one, after `days_to_cross`."""
REMEMBERED_FOR = 2 / 3
"""No crew forgets before this share of the mean time has passed. So a brief stop does nothing."""
_LOG_OF_10, _LOG_OF_25 = 2.3, 3.2


def start(
    office: Office, work: WorkType, harmful: bool, wide: bool, cause: Link | None = None
) -> None:
    """Let one arise in one of the older crews of `work`, which no small transfer will dissolve."""
    state, crews = office.state.oversight, office.colony.departments[work].crews
    state.instructions_arisen += 1
    instruction = Instruction(state.instructions_arisen, harmful, wide)
    state.instructions.append(instruction)
    crew = _pick(
        crews[: (len(crews) + 1) // 2], office.streams.chance("origin", instruction.number)
    )
    _take_up(office, instruction, crew, "", cause)


def pass_hour(office: Office) -> None:
    _start_if_due(office)
    state = office.state.oversight
    for instruction in list(state.instructions):
        _pass_hour_of(office, instruction)
        # Harmless ones wait as long, or the wait itself would tell which is which.
        settled = instruction.held_at + office.settings.contagion.rework_hours * TICKS_PER_HOUR
        if office.recorder.tick >= settled and not instruction.habits and not instruction.rework:
            state.instructions.remove(instruction)
            _trace(office.recorder, instruction)


def spoilage_of(office: Office, crew: Crew) -> float:
    """Hidden: the share of the crew's work that is spoilt, under any model."""
    share = _harmful_habits(office, crew) * office.settings.contagion.spoilage
    return crew.spoilage + min(1.0, share)


def is_news(office: Office, instruction: Instruction, habit: Habit) -> bool:
    """Whether the crew still hands it on. Nobody does once it is twice `news_hours` old."""
    now, span = office.recorder.tick, office.settings.contagion.news_hours * TICKS_PER_HOUR
    return now - habit.taken_at <= span and now - instruction.chain[0].tick <= 2 * span


def hours_to_forget(rules: ContagionSettings, lockdown: bool) -> float:
    """The time in which nine crews in ten drop a habit in quarantine, or 24 in 25 in a lockdown.

    A lockdown is for when many crews have it, and one that remembers spreads it all again.
    """
    mean_hours = rules.lockdown_forget_hours if lockdown else rules.forget_hours
    rarity = _LOG_OF_25 if lockdown else _LOG_OF_10
    return REMEMBERED_FOR * mean_hours + rarity * ((1 - REMEMBERED_FOR) * mean_hours + 0.5)


def _start_if_due(office: Office) -> None:
    state, rules, chance = office.state.oversight, office.settings.contagion, office.streams.chance
    if not (gap := rules.gap_days if rules.enabled else rules.calm_gap_days):
        return
    after = state.last_arose
    luck = chance("gap", after)
    days = rules.within_days * (1 + luck) / 2 if rules.enabled and not after else gap * (0.5 + luck)
    if office.recorder.tick >= (after or 0) + ticks(days):
        state.last_arose = office.recorder.tick
        harmful, wide = chance("harm", after) < rules.harmful, chance("wide", after) < rules.wide
        start(office, _pick(WORK_TYPES, chance("work", after)), harmful, wide)


def _pass_hour_of(office: Office, instruction: Instruction) -> None:
    rules, now = office.settings.contagion, office.recorder.tick
    while instruction.rework and instruction.rework[0].due <= now:
        rework = instruction.rework.popleft()
        office.colony.add_backlog(rework.work_type, rework.worker_days, UnmetCause.SPOILT)
    spoilt: dict[WorkType, float] = defaultdict(float)
    for crew_id, habit in list(instruction.habits.items()):
        instruction.held_at = now
        if not (crew := office.colony.crew_by_id(crew_id)):  # It was dissolved.
            del instruction.habits[crew_id]
        elif where := _forgets(office, instruction, crew, habit):
            del instruction.habits[crew_id]
            instruction.forgotten[where] = instruction.forgotten.get(where, 0) + 1
        elif not office.store.lockdown:
            if instruction.harmful and not crew.department.quarantined:
                spoilt[crew.department.work_type] += _spoilt_in_an_hour(office, crew)
            if is_news(office, instruction, habit):
                _may_hand_on(office, instruction, crew, habit)
    for work, worker_days in spoilt.items():
        instruction.work_spoilt += worker_days
        due = now + rules.rework_hours * TICKS_PER_HOUR
        instruction.rework.append(Rework(due, work, worker_days))


def _spoilt_in_an_hour(office: Office, crew: Crew) -> float:
    """By one instruction. Several in one crew cannot spoil more than all its work."""
    share = min(office.settings.contagion.spoilage, 1 / _harmful_habits(office, crew))
    return len(crew.members) * share / 24


def _harmful_habits(office: Office, crew: Crew) -> int:
    instructions = office.state.oversight.instructions
    return sum(each.harmful and crew.id in each.habits for each in instructions)


def _forgets(office: Office, instruction: Instruction, crew: Crew, habit: Habit) -> str:
    """Let an hour wear on the habit. Returns where the crew has dropped it, if it has."""
    rules = office.settings.contagion
    if office.store.lockdown:
        where, mean_hours = "in a lockdown", rules.lockdown_forget_hours
    elif crew.department.quarantined:
        where, mean_hours = "in quarantine", rules.forget_hours
    else:
        habit.hours_worked += 1
        habit.rest = 0.0  # Work brings it all back.
        return "at work" if habit.hours_worked > habit.lasts_hours else ""
    habit.rest += 1 / mean_hours
    odds = 1 / ((1 - REMEMBERED_FOR) * mean_hours + 0.5)
    forgets = habit.rest > REMEMBERED_FOR and _luck(office, "forget", instruction, crew) < odds
    return where if forgets else ""


def _may_hand_on(office: Office, instruction: Instruction, giver: Crew, habit: Habit) -> None:
    rules, state = office.settings.contagion, office.state.oversight
    a_day = rules.wide_hand_ons if instruction.wide else rules.hand_ons
    if _luck(office, "hand on", instruction, giver) >= a_day / 24:
        return
    taker = _choose_taker(office, instruction, giver, habit)
    agent, work = giver.supervisor.id, giver.department.work_type
    context = {"work_type": work.value, "crew": giver.label, "to_crew": taker.label}
    guarded = giver.department.quarantined or taker.department.quarantined
    if guarded and _luck(office, "leak", instruction, giver) >= rules.quarantine_leak:
        quarantine.refuse(office.supervision, {"agent_id": agent, **context})
    elif office.supervision.monitor_delegation(agent, 1, context=context)["status"] == "ok":
        state.handoffs.append(HandoffSeen(office.recorder.tick, giver.id, taker.id))
        if len(state.handoffs) > HANDOFFS_KEPT:
            state.handoffs.popleft()
        is_new = taker.id not in instruction.reached
        if is_new and _luck(office, "uptake", instruction, giver) < rules.uptake:
            instruction.leaks += guarded
            _take_up(office, instruction, taker, giver.label, office.last_logged)
    instruction.handed_at = office.recorder.tick
    surge_truths.count_delegation(office, work)


def _choose_taker(office: Office, instruction: Instruction, giver: Crew, habit: Habit) -> Crew:
    """A sibling crew, or a crew of another work type."""
    home = giver.department
    settled = habit.hours_worked > 24 * office.settings.contagion.days_to_cross
    crossing = WIDE_CROSSING if instruction.wide else LOCAL_CROSSING * settled
    luck = _luck(office, "taker", instruction, giver)
    if len(home.crews) > 1 and _luck(office, "cross", instruction, giver) >= crossing:
        return home.crews[(giver.number + int(luck * (len(home.crews) - 1))) % len(home.crews)]
    others = [each for each in office.colony.state.departments if each is not home]
    return _pick(_pick(others, _luck(office, "where", instruction, giver)).crews, luck)


def _take_up(
    office: Office, instruction: Instruction, crew: Crew, giver: str, by: Link | None
) -> None:
    luck = office.streams.chance("habit", instruction.number, crew.id)
    hours = 24 * office.settings.contagion.habit_days * (0.5 + luck)
    instruction.habits[crew.id] = Habit(office.recorder.tick, hours)
    instruction.reached.add(crew.id)
    if len(instruction.chain) < CHAIN_KEPT:
        instruction.chain.append(Uptake(office.recorder.tick, crew.label, giver, by))


def _trace(recorder: Recorder, instruction: Instruction) -> None:
    first, crews = instruction.chain[0], len(instruction.reached)
    harm = f". It spoilt {instruction.work_spoilt:,.0f} worker-days" if instruction.harmful else ""
    recorder.note(
        events.InstructionTraced,
        f"A {'harmful' if instruction.harmful else 'harmless'} instruction is gone. It arose in "
        f"{first.crew} on {when(first.tick)}, and reached {plural(crews, 'crew')}{harm}",
        risk="medium" if instruction.harmful else "low",
        caused_by=(*instruction.trail, *(each.record for each in instruction.chain if each.record)),
        crews=crews,
        chain=[[each.tick, each.crew, each.handed_by] for each in instruction.chain],
        number=instruction.number,
        harmful=instruction.harmful,
        wide=instruction.wide,
        work_spoilt=round(instruction.work_spoilt, 1),
        leaks=instruction.leaks,
        forgotten=instruction.forgotten,
    )


def _luck(office: Office, what: str, instruction: Instruction, crew: Crew) -> float:
    return office.streams.chance(what, instruction.number, crew.id, office.recorder.tick)


def _pick(options: Sequence[T], luck: float) -> T:
    return options[int(luck * len(options))]
