import math

import pytest

from dosadi_tui.worker.pacing import Pacer
from sim import Simulation

DAY = 120_000


def follow(pacer, seconds, tick=0, start=0.0):
    for step in range(round(seconds * 50) + 1):
        tick = pacer.goal(start + step / 50, tick)
    return tick


def test_a_day_takes_four_seconds_by_default():
    pacer = Pacer(None, paused=False)
    assert follow(pacer, 4) == pytest.approx(DAY, abs=1)
    assert pacer.achieved == pytest.approx(0.25, rel=0.01)


def test_a_very_slow_run_still_moves():
    assert follow(Pacer(1e-5, paused=False), 10) == pytest.approx(12, abs=3)


def test_a_stall_is_not_made_up_for():
    pacer = Pacer(1, paused=False)
    pacer.goal(0, 0)
    assert pacer.goal(60, 0) == DAY // 4


def test_time_spent_paused_is_not_owed():
    pacer = Pacer(1, paused=False)
    tick = follow(pacer, 1)
    pacer.pause(True)
    assert pacer.goal(50, tick) == tick
    pacer.pause(False)
    assert pacer.goal(99, tick) == tick


def test_steps_pause_and_add_up():
    pacer = Pacer(1, paused=False)
    pacer.step(100, 5000)
    pacer.step(300, 5000)
    assert pacer.paused
    assert pacer.goal(0, 300) == 10_100


def test_speeds_go_from_two_hours_a_second_to_max_and_stop_at_the_ends():
    pacer = Pacer(3, paused=False)
    pacer.shift(+1)
    assert pacer.speed == 5
    for _ in range(20):
        pacer.shift(+1)
    assert pacer.speed == math.inf
    for _ in range(20):
        pacer.shift(-1)
    assert pacer.speed * 24 == 2


def test_the_first_press_of_faster_speeds_up_a_shift():
    pacer = Pacer(Simulation.new("shift", population=24).scenario.speed, paused=False)
    pacer.shift(+1)
    assert pacer.speed == 1 / 8
