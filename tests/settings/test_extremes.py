"""Whatever the schema accepts, the model can run."""

import json
import random
from typing import get_args

import pytest

from docs.settings import rows
from sim import Simulation
from sim.core.errors import InputError
from sim.models import NEWEST_MODEL
from sim.settings import load_settings
from tests.settings.cases import HARD, doing

BUSY = (
    HARD
    | {"model": NEWEST_MODEL, "reports.liars": 0.5}
    | doing(
        {"do": "hire"},
        {"do": "vacation", "councillor": "Bob"},
        {"do": "contagion", "work_type": "water", "wide": True},
        {"do": "inspect", "crew": "Water 1"},
        {"do": "quarantine", "work_type": "water", "hours": 12},
    )
)
PER_RUN = 8


def ends():
    for row in rows():
        kind = (get_args(row.kind) or (row.kind,))[0]
        if (
            "[]" in row.key
            or "NAME" in row.key
            or row.key in ("councils", "colony.population", "model")
        ):
            continue
        if isinstance(row.default, list):
            values = [[]]
        else:
            values = {bool: (False, True), str: row.rule.choices}.get(kind)
            values = (row.rule.low, row.rule.high) if values is None else values
        yield from ((row.key, value) for value in values if value != row.default)


def batches():
    """All ends, a few to a run: this costs less than a run each, and tries them together."""
    shuffled = list(ends())
    random.Random(1).shuffle(shuffled)
    return [shuffled[start : start + PER_RUN] for start in range(0, len(shuffled), PER_RUN)]


def accepted(settings):
    try:
        load_settings(settings=settings)
    except InputError as error:
        assert any(mend in str(error) for mend in ("is above", "is empty", "seats")), error
        return False
    return True


@pytest.mark.filterwarnings("ignore:council.max_councillors seats only")
@pytest.mark.parametrize("batch", batches())
def test_the_ends_of_every_range_run(batch):
    runs = [dict(BUSY)]
    for key, value in batch:
        clash = runs[0].get(key) != BUSY.get(key)  # its other end is in this run already
        if not clash and accepted(runs[0] | {key: value}):
            runs[0][key] = value
        elif accepted(BUSY | {key: value}):
            runs.append(BUSY | {key: value})
    for settings in runs:
        sim = Simulation.new(seed=1, settings=settings)
        sim.advance(5)
        assert json.loads(json.dumps(sim.summary(), allow_nan=False))["day"] == 5
        assert Simulation(sim.capture()).digest() == sim.digest()
