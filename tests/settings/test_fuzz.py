"""Any input is either refused with a message, or loads, prints and loads back the same."""

import contextlib
import copy
import datetime
import json
import math
import random
import tomllib
from pathlib import Path

import pytest
import tomli_w
import yaml

from sim.core.errors import InputError
from sim.settings.documents import parse_document, parse_value
from sim.settings.scenario import Scenario, ScenarioLayer, build_scenario, to_table
from tests.settings.test_timelines import TIMELINE
from tests.settings.test_tuning import FILES

ROUNDS = 600
TEXTS = [*FILES.values(), *[TIMELINE] * 5]
TABLES = [parse_document(text, Path("c.yaml")) for text in TEXTS]
WORDS = [
    "",
    " ",
    ".",
    "auto",
    "Coding",
    "a.b",
    "\0",
    "\ud800",
    "李",
    "[/x]",
    "x" * 600,
    "seed",
    "do",
]
ODDITIES = [
    *(None, True, 0, -1, 2, 0.5, 10**400, 1e308, math.nan, -math.inf, b"x", {1}),
    *(datetime.date(2030, 1, 1), [], {}, [[]], [None], [{}], {"": {}}, {"a": None}, *WORDS),
]
MARKS = [*"[]{}:,=\"'\\&*!|>#?-.\n\t \0", "<<: ", "&a ", "*a", "!!set ", "!!int ", "!!binary ", "~"]


def load(table):
    return build_scenario(Scenario(), [ScenarioLayer.of("c", table)])


def survives(table):
    try:
        loaded = load(table)
    except InputError as error:
        assert str(error).startswith("c") and len(str(error)) < 2000
        return False
    printed = tomli_w.dumps(to_table(loaded)).encode()
    assert load(tomllib.loads(printed.decode())).settings == loaded.settings
    return True


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.slow
def test_odd_values_and_keys():
    chance, loaded = random.Random(1), 0
    for _ in range(ROUNDS):
        table = copy.deepcopy(chance.choice(TABLES))
        holder, key = chance.choice(list(places(table)))
        if isinstance(holder, dict) and chance.random() < 0.3:
            holder[chance.choice(WORDS)] = holder.pop(key)
        else:
            holder[key] = copy.deepcopy(chance.choice(ODDITIES))
        loaded += survives(table)
    assert 0 < loaded < ROUNDS


@pytest.mark.parametrize("suffix", ["yaml", "toml", "json"])
def test_mangled_text(suffix):
    dump = {"yaml": yaml.safe_dump, "toml": tomli_w.dumps, "json": json.dumps}[suffix]
    texts = [dump(table) for table in TABLES if "timeline" not in table]
    chance, loaded = random.Random(2), 0
    for _ in range(ROUNDS // 3):
        text = chance.choice(texts)
        at = chance.randrange(len(text))
        text = text[:at] + chance.choice(MARKS) + text[at + chance.randrange(3) :]
        parse_value(text)
        with contextlib.suppress(InputError):
            loaded += survives(parse_document(text, Path(f"c.{suffix}")))
    assert loaded > 0
