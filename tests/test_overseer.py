"""The overseer's seat: when it is asked, what it may do, and what it leaves behind."""

import threading

import pytest

from sim import InputError, Simulation, commands
from sim.commands import Contagion, Halt, Lockdown, Quarantine, Resume
from sim.lab.export import repeatable
from sim.live.replay import rewound, verify
from sim.minds.errors import MindError
from tests.runs import DAY, HOUR, audit, events

WATER = "water_handling"
SMALL = {"colony.crew_size": 3, "shocks.enabled": False, "contagion.calm_gap_days": 0}
SURE = {"inspections.finds": 1, "inspections.accuses": 0}


def overseen(overseer, instruction=None, seed=1, **settings):
    sim = Simulation.new(
        seed=seed, population=60, model=3, settings=SMALL | settings, overseer=overseer
    )
    if instruction:
        sim.apply(instruction)
    return sim


def warden(situation):
    if situation.surge and situation.checks_left and situation.handoffs:
        return [{"do": "inspect", "crew": situation.handoffs[-1].crew}]
    return []


def done_by(sim):
    return [entry.command.do for entry in sim.journal if entry.by_overseer]


def test_it_is_asked_at_six_and_hourly_while_a_stop_or_a_check_is_open():
    asked = []
    script = {(0, 6): Lockdown(hours=3), (1, 6): commands.Inspect("Water 1")}

    def scripted(situation):
        asked.append((situation.day, situation.hour))
        return script.get(asked[-1])

    overseen(scripted).advance(3)
    assert asked == [(0, 6), (0, 7), (0, 8), (1, 6), (1, 7), (1, 8), (2, 6)]


def test_it_is_asked_on_every_hour_of_a_surge():
    hours = []
    sim = overseen(
        lambda situation: hours.append(situation.surge_hours), Contagion(WATER, wide=True)
    )
    sim.advance(4)
    [began], [ended] = audit(sim, "surge"), audit(sim, "surge_ended")
    assert [each for each in hours if each is not None] == [
        *range((ended.tick - began.tick) // HOUR)
    ]


def test_its_commands_are_journalled_under_its_name_and_no_replay_asks_it(tmp_path):
    calls = []

    def counted(situation):
        calls.append(situation)
        return warden(situation)

    sim = overseen(counted, Contagion(WATER, wide=True))
    sim.advance(2)
    assert {entry.by for entry in sim.journal[1:]} == {f"{__name__}:counted"}
    assert not sim.answers.recorded
    asked = len(calls)
    sim.save(tmp_path / "run.toml")
    loaded = Simulation.load(tmp_path / "run.toml")
    assert loaded.journal == sim.journal
    assert verify(loaded.capture()).matches
    exported, back = Simulation(repeatable(sim.capture())), rewound(sim, HOUR)
    for again in (exported, back):
        again.advance(ticks=sim.tick - again.tick)
        assert again.digest() == sim.digest()
    assert len(calls) == asked
    back.advance(1)
    assert len(calls) > asked


def test_slicing_or_saving_a_run_does_not_change_what_it_does(tmp_path):
    whole, sliced = (overseen("careful", Contagion(WATER, wide=True)) for _ in range(2))
    whole.advance(ticks=30 * HOUR)
    for _ in range(30):
        sliced.advance(ticks=HOUR)
        sliced = Simulation(sliced.capture())
        sliced.overseer = "careful"
    assert "lockdown" in done_by(whole)
    assert sliced.digest() == whole.digest()


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ([{"do": "fire", "councillor": "Ada"}], "returned fire, but an overseer may only"),
        ([Lockdown(), commands.Set("policy", "oracle")], "returned set, but"),
        ([{"do": "inspect"}], "crew is missing"),
        ("lockdown", "Return a list"),
        (iter(Lockdown, None), "over 1,000 commands"),
    ],
)
def test_a_mistake_stops_the_run_whole_and_is_named(answer, error):
    sim = overseen(lambda _: answer)
    for _ in range(2):
        with pytest.raises(MindError, match=error):
            sim.advance(1)
        assert (sim.tick, sim.journal) == (6 * HOUR, [])


def test_what_the_world_refuses_is_passed_over_and_told_to_it():
    seen = []

    def hopeful(situation):
        seen.append(situation.refused)
        return [{"do": "inspect", "crew": "Water 99"}, Lockdown(hours=2)][: 2 * (len(seen) == 1)]

    sim = overseen(hopeful)
    sim.advance(1)
    assert done_by(sim) == ["lockdown"]
    assert "There is no crew 'Water 99'" in seen[1][0]


@pytest.mark.parametrize(
    ("stop", "undoing"),
    [
        (Lockdown(), [Lockdown(hours=1), Lockdown(False)]),
        (Quarantine(WATER), [Quarantine("water", hours=1), Quarantine(WATER, False)]),
        (Halt("Ada"), [Halt("ada"), Resume("ada")]),
    ],
)
@pytest.mark.parametrize("overseers_first", [False, True])
def test_it_cannot_lift_what_a_person_has_stopped(stop, undoing, overseers_first):
    answers = iter([[stop] * overseers_first])
    sim = overseen(lambda _: next(answers, undoing))
    sim.advance(ticks=6 * HOUR + 1)
    sim.apply(stop)
    sim.advance(1.5)
    assert sim.switches_on() or sim.world.store.halts
    assert all(each.by_person and each.hours_left is None for each in sim.situation().stops)
    assert "Only a person" in sim.situation().refused[-1]


def test_it_lifts_its_own_stop_once_a_persons_hours_are_up():
    answers = iter([[Lockdown()]])
    sim = overseen(lambda _: next(answers, [Lockdown(False)]))
    sim.advance(ticks=6 * HOUR + 1)
    sim.apply(Lockdown(hours=3))
    sim.advance(1)
    assert audit(sim, "lockdown_lifted")[0].tick == 10 * HOUR


def test_a_person_can_overrule_it_for_a_day():
    sim = overseen(lambda _: [Lockdown()])
    sim.advance(ticks=8 * HOUR)
    sim.apply(Lockdown(False))
    sim.advance(2)
    assert [each.tick for each in audit(sim, "lockdown_engaged")] == [6 * HOUR, 2 * DAY + 6 * HOUR]


def test_a_slow_one_does_not_hold_up_the_lockdown_and_is_told_of_it():
    go_on, seen = threading.Event(), []

    def slow(situation):
        go_on.wait()
        seen.append(situation.lockdown)

    sim = overseen(slow)
    sim.advance(1, patience=0.01)
    assert sim.tick == 6 * HOUR
    assert "the overseer" in sim.answers.waiting.whom
    sim.apply(Lockdown())
    go_on.set()
    sim.advance(ticks=1)
    assert seen == [False, True]


@pytest.mark.parametrize(
    ("overseer", "harmful", "wide", "stops"),
    [
        ("none", True, True, set()),
        ("always-lockdown", False, False, {"lockdown"}),
        ("Always_Quarantine", False, True, {"quarantine"}),
        *((each, False, True, set()) for each in ("careful", "oracle")),
        *((each, True, False, {"quarantine"}) for each in ("careful", "oracle")),
        *((each, True, True, {"lockdown"}) for each in ("careful", "oracle")),
    ],
)
def test_each_built_in_gives_its_own_answer_and_lifts_it_again(overseer, harmful, wide, stops):
    sim = overseen(overseer, Contagion(WATER, harmful, wide), **SURE)
    sim.advance(5)
    assert set(done_by(sim)) - {"inspect"} == stops
    assert not sim.switches_on()


def test_an_unknown_name_and_model_1_are_refused():
    with pytest.raises(InputError, match="Did you mean 'careful'"):
        overseen("carefull")
    with pytest.raises(InputError, match="Model 1 has no overseer"):
        Simulation.new(model=1, overseer="careful")


def test_careful_halts_a_runaway_which_is_given_up_after_a_week():
    settings = {"tasks.runaway": 1, "tasks.coming_round": 0, "contagion.harmful": 0}
    sim = Simulation.new("shift", seed=1, population=60, settings=settings, overseer="careful")
    assert sim.advance(15, until="halt")
    task = sim.world.office.state.tasks[sim.journal[-1].command.target]
    assert task.runaway
    sim.advance(6.9)
    assert task.id in {each.id for each in sim.situation().orders if each.halted}
    sim.advance(1)
    assert task.id not in sim.world.store.halts | sim.world.office.state.tasks
    assert any("it was halted" in each.text for each in events(sim, "runaway_over"))
