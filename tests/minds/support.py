"""Small runs under outside minds, and files of the user's own."""

import json
import random
from pathlib import Path

from sim import Simulation
from sim.colony.work_types import WORK_NAMES
from sim.policy import hands_needed

EXAMPLES = Path(__file__).parents[2] / "examples"

ERRATIC = """\
from random import SystemRandom

random = SystemRandom()

def policy(briefing):
    print("thinking")
    return {name: work.founding * random.uniform(0.5, 2) for name, work in briefing.work.items()}

def rule(election):
    return random.choice(election.options)
"""
"""It never answers the same way twice, so only the record can repeat its runs."""


def drought(**minds):
    return Simulation.new("drought", seed=7, population=48, **minds)


def erratic(briefing):
    return {name: hands * random.uniform(0.5, 2) for name, hands in hands_needed(briefing).items()}


def erratic_rule(election):
    return random.choice(election.options)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def estimates_of(sim, name):
    return [estimate for estimate in sim.history.estimates if estimate.name == name]


def reply(reason="It looks so.", hands=8):
    return json.dumps({"reason": reason, "hands": dict.fromkeys(WORK_NAMES, hands)})
