"""Each setting in the reference changes a run."""

import functools
import json
import re

import pytest

from docs.settings import rows
from sim import Simulation
from sim.events import Event
from sim.settings.schema import Settings, walk
from tests.settings.cases import ALERTED, CALM, CASES, HARD, alert

CHECKPOINTS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
ROWS = {row.key: row for row in rows()}


class Run:
    """Advances only as far as someone asks, so a generous horizon costs nothing."""

    def __init__(self, settings):
        self.sim = Simulation.new(seed=1, settings=settings)
        self.seen = {}

    def on(self, day):
        if day not in self.seen:
            self.sim.advance(day - self.sim.day)
            # An alert quotes its own settings, which is no effect.
            records = [
                record.id if isinstance(record, Event) and record.kind == "alert" else record
                for record in self.sim.history.records()
            ]
            weights = [councillor.vote_weight for councillor in self.sim.world.council.councillors]
            self.seen[day] = records, weights, self.sim.digest()
        return self.seen[day]


@functools.cache
def shared_run(settings):
    return Run(json.loads(settings))


def differ(before, after, checkpoints=CHECKPOINTS):
    base, changed = shared_run(json.dumps(before)), Run(after)
    return any(base.on(day) != changed.on(day) for day in checkpoints)


def test_the_reference_misses_no_setting_and_no_case_is_stale():
    assert {setting.key for setting in walk(Settings())} <= ROWS.keys()
    assert CASES.keys() <= ROWS.keys()


@pytest.mark.parametrize(
    ("run", "idle"),
    [
        (HARD, {}),
        (HARD, {"council.competitive.num_sets": 5}),
        (CALM, {"shocks.opening_load": 9}),
        (ALERTED, {"monitoring.alerts": alert(condition="day > -5")}),
    ],
)
def test_a_setting_that_cannot_matter_makes_no_difference(run, idle):
    assert not differ(run, run | idle, CHECKPOINTS[:6])


@pytest.mark.parametrize("key", ROWS)
def test_the_setting_has_an_effect(key):
    assert key in CASES, f"Add {key} to tests/settings/cases.py, with a run in which it matters."
    run, value = CASES[key]
    written = re.sub(r"\[\].*", "", key).replace("NAME", "dry")
    assert differ(run, run | {written: value})


@pytest.mark.parametrize(
    ("key", "entry"),
    [
        (row.key, entry)
        for row in ROWS.values()
        if row.rule.choices and row.default == list(row.rule.choices)
        for entry in row.default
    ],
)
def test_each_entry_of_a_list_of_behaviours_has_an_effect(key, entry):
    run, _ = CASES[key]
    assert differ(run, run | {key: [other for other in ROWS[key].default if other != entry]})


@pytest.mark.parametrize("action", ["pause_evaluations", "rebalance_consideration", "investigate"])
def test_each_action_does_more_than_notify(action):
    assert differ(ALERTED, ALERTED | {"monitoring.alerts": alert(action=action)})
