"""The table of models: released rows stay as they are, and a row's parts are what runs."""

import json
import re
import zlib
from pathlib import Path

import attrs
import pytest

from sim import Simulation
from sim.models import MODELS
from sim.settings.schema import defaults_of, table_of

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("model", "checksum"), [(1, 2864081100), (2, 2241693221)])
def test_a_released_model_keeps_the_settings_and_defaults_that_version_0_2_gave_it(model, checksum):
    assert zlib.crc32(json.dumps(table_of(defaults_of(model))).encode()) == checksum


def test_a_world_runs_the_parts_of_its_row(monkeypatch):
    hours, meetings = [], []
    procedure = attrs.evolve(
        MODELS[2].procedure, hourly=(hours.append,), decide_staffing=meetings.append
    )
    monkeypatch.setitem(MODELS, 2, attrs.evolve(MODELS[2], procedure=procedure))
    sim = Simulation.new(seed=1, population=24, model=2)
    sim.advance(days=2)
    assert (len(hours), len(meetings), len(sim.history.estimates)) == (48, 2, 0)


def test_only_the_table_compares_the_number_of_a_model():
    compared = re.compile(r"\bmodel (==|!=|[<>]=?) (\d|\S*since)|since [<>]=? \S*(model|number)")
    sources = [*ROOT.glob("sim/**/*.py"), *ROOT.glob("dosadi_tui/**/*.py")]
    assert [path.name for path in sources if compared.search(path.read_text())] == ["models.py"]
