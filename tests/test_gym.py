"""The Gymnasium environments."""

import importlib
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from sim import InputError, Simulation
from sim.colony.work_types import WORK_NAMES
from sim.gym import OverseerAction
from tests.lab.support import dosadi

STAFFING, OVERSEER = "Dosadi/Staffing-v0", "Dosadi/Overseer-v0"
SMALL = {"population": 48, "days": 5}
each_env = pytest.mark.parametrize("name", [STAFFING, OVERSEER])


def play(env, seed, choose):
    """The observations and the rewards."""
    observations, rewards, over = [env.reset(seed=seed)[0]], [], False
    while not over:
        observation, reward, ended, over, _ = env.step(choose(observations[-1]))
        assert observation in env.observation_space
        assert not ended
        observations.append(observation)
        rewards.append(reward)
    return observations, rewards


def at_random(env, seed):
    env.action_space.seed(0)
    return play(env, seed, lambda _: env.action_space.sample())


@each_env
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checks_with_no_warning(name):
    check_env(gymnasium.make(name, **SMALL).unwrapped)


@each_env
def test_an_episode_repeats_from_its_seed_and_its_save_verifies(name, tmp_path):
    env = gymnasium.make(name, **SMALL)
    first = at_random(env, 3)
    assert not data_equivalence(at_random(env, 4), first, exact=True)
    assert data_equivalence(at_random(env, 3), first, exact=True)
    env.unwrapped.save(tmp_path / "episode.toml")
    assert dosadi("verify", tmp_path / "episode.toml").code == 0
    run = Simulation.load(tmp_path / "episode.toml")
    assert run.day == 5
    assert sum(first[1]) == pytest.approx(-run.world.colony.state.meter.total.lapsed)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(env.action_space.sample())


def test_a_staffing_episode_is_the_run_of_the_same_policy():
    env = gymnasium.make(STAFFING, scenario="drought", **SMALL)
    observations, rewards = play(env, 3, lambda _: np.array([0.5, 0, 0, 0, 0, 0], np.float32))

    def policy(briefing):
        hands = {name: work.founding for name, work in briefing.work.items()}
        return hands | {WORK_NAMES[0]: 2 * hands[WORK_NAMES[0]]}

    run = Simulation.new("drought", seed=3, population=48, policy=policy)
    run.advance(5)
    assert (len(rewards), observations[0]["staff"].tolist()) == (5, [1] * 6)
    assert observations[-1]["staff"][0] > 1
    assert sum(rewards) == pytest.approx(-run.world.colony.state.meter.total.lapsed)


def test_an_overseers_episode_is_the_run_of_the_built_in_that_does_the_same(tmp_path):
    def always_quarantine(seen):
        new = seen["surge"][0] and not seen["surge_hours"][0]
        return OverseerAction.QUARANTINE + seen["source"].argmax() if new else OverseerAction.WAIT

    env = gymnasium.make(OVERSEER, days=10)
    play(env, 3, always_quarantine)
    env.unwrapped.save(tmp_path / "episode.toml")
    run = Simulation.new("shift", seed=3, overseer="always-quarantine")
    run.advance(10)
    assert run.journal
    assert Simulation.load(tmp_path / "episode.toml").digest() == run.digest()


@each_env
def test_it_works_in_other_processes(name):
    envs = gymnasium.make_vec(name, 2, "async", {"context": "spawn"}, **SMALL | {"days": 1})
    try:
        observations, _ = envs.reset(seed=[3, 4])
        alone, _ = gymnasium.make(name, **SMALL).reset(seed=4)
        assert all((observations[key][1] == alone[key]).all() for key in alone)
        ends = [envs.step(np.zeros_like(envs.action_space.sample()))[3] for _ in range(25)]
        assert np.any(ends, axis=0).all()
    finally:
        envs.close()


@pytest.mark.parametrize(
    ("name", "action"), [(STAFFING, [0.0]), (STAFFING, [np.nan] * 6), (OVERSEER, 13)]
)
def test_a_wrong_action_is_named_and_the_episode_goes_on(name, action):
    env = gymnasium.make(name, **SMALL).unwrapped
    env.reset(seed=1)
    with pytest.raises(InputError, match="An action is"):
        env.step(action)
    assert env.step(env.action_space.sample())[4]["day"] > 0.25


@pytest.mark.parametrize("wrong", [{"days": 0}, {"scenario": "shfit"}])
def test_a_wrong_argument_is_refused_at_once(wrong):
    with pytest.raises(InputError, match=r"days must|shift"):
        gymnasium.make(OVERSEER, **wrong)


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "sim.gym")
    with pytest.raises(ImportError, match="needs the extra 'gym'"):
        importlib.import_module("sim.gym")
