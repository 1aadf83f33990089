"""The user's mistakes, and the ways in which people really write and name their code."""

import math
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import pytest

from sim import InputError, MindError
from tests.lab.support import SMALL, dosadi
from tests.minds.support import drought, estimates_of, write


@pytest.mark.parametrize(
    ("given", "line"),
    [
        (
            {"water_handing": 3},
            "the unknown work type 'water_handing'. Did you mean 'water_handling'?",
        ),
        ({0: 3}, "the unknown work type 0. Choose from: water_handling"),
        ({"env_control": math.nan}, "nan for 'env_control'."),
        ({"env_control": math.inf}, "inf for 'env_control'."),
        ({"env_control": 10**400}, "a huge number for 'env_control'."),
        ({"env_control": -1}, "-1 for 'env_control'. Give a number from 0"),
        ({"env_control": "3"}, "'3' for 'env_control'."),
        ({"env_control": True}, "a value of type bool for 'env_control'."),
        ({"env_control": numpy.True_}, "a value of type bool for 'env_control'."),
        (pandas.Series([1, 2], ["env_control"] * 2), "the work type 'env_control' twice."),
        ([1, 2], "a value of type list. Return a dict"),
        (None, "None. Return a dict"),
    ],
)
def test_an_unusable_estimate_is_named(given, line):
    with pytest.raises(MindError) as caught:
        drought(policy=lambda briefing: given).advance(1)
    assert f":<lambda> returned {line}" in str(caught.value)
    assert caught.value.frames == ""


@pytest.mark.parametrize(
    ("given", "line"),
    [("Hold", "unknown option 'Hold'. Did you mean 'hold'"), (0, "one of election.options")],
)
def test_an_unusable_result_of_a_vote_is_named(given, line):
    with pytest.raises(MindError, match=line):
        drought(rule=lambda election: given).advance(10)


@pytest.mark.parametrize(
    "number", [numpy.float32(2.5), Fraction(5, 2), numpy.int64(2), numpy.array(2.5), 0, 1e12]
)
def test_any_real_number_will_do(number):
    sim = drought(seats={"Ada": lambda briefing: dict.fromkeys(briefing.work, number)})
    sim.advance(4)
    sim.save("run.toml")
    assert estimates_of(sim, "Ada")[0].hands["env_control"] == number


def test_after_an_exception_the_run_is_whole_and_asks_again():
    faults = [KeyError("once")]

    def flaky(briefing):
        if briefing.day == 2 and faults:
            raise faults.pop()
        return {"water_handling": 12}

    sim, undisturbed = drought(policy=flaky), drought(policy=flaky)
    with pytest.raises(MindError) as caught:
        sim.advance(4)
    assert isinstance(caught.value.__cause__, KeyError)
    sim.advance(ticks=4 * 120_000 - sim.tick)
    undisturbed.advance(4)
    assert sim.digest() == undisturbed.digest()


@pytest.mark.parametrize(
    ("flag", "given", "line"),
    [
        ("--policy", "absent.py:f", "absent.py does not exist."),
        (
            "--policy",
            "mine.py:stewart",
            "has no function 'stewart'. Did you mean 'steward'",
        ),
        ("--policy", "mine.py:LIMIT", "mine.py:LIMIT is of type int. Name a function."),
        ("--policy", "mine.py:", "'mine.py:' lacks a part."),
        ("--policy", "mine.py", "Name your own as FILE.py:FUNCTION."),
        ("--policy", "absent.part:f", "There is no module 'absent.part'."),
        ("--policy", "llm:", "llm: names no model."),
        ("--policy", "llm:small", "llm:small needs your key in OPENAI_API_KEY."),
        ("--rule", "llm:small", "A language model cannot be the voting rule."),
        ("--rule", "bora", "Did you mean 'borda'?"),
        ("--seat", "mine.py:steward", "write NAME=P"),
        ("--seat", "Adda=mine.py:steward", "Did you mean 'Ada'?"),
    ],
)
def test_a_wrong_name_gets_one_line(flag, given, line):
    write("mine.py", "LIMIT = 3\ndef steward(briefing): return {}")
    result = dosadi("run", *SMALL, flag, given)
    (message,) = result.err.splitlines()
    assert (result.code, result.out, line in message) == (2, "", True), message


def test_what_is_no_function_is_refused_in_python():
    with pytest.raises(InputError, match="not of type dict"):
        drought(policy={"water_handling": 3})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("def f(briefing:\n", "SyntaxError: '(' was never closed (mine.py, line 1)."),
        ("\nimport absent", "No module named 'absent', at line 2 of mine.py."),
        ("import sys; sys.exit(0)", "SystemExit: 0, at line 1 of mine.py."),
    ],
)
def test_a_file_that_cannot_be_loaded(text, line):
    result = dosadi("run", *SMALL, "--policy", write("mine.py", text) + ":f")
    assert result.code == 1
    assert result.err.splitlines()[-1].endswith(line)
    assert "importlib" not in result.err


@pytest.mark.parametrize("label", ["my work/random.py:f", "~/my work/random.py:f"])
def test_a_file_as_people_write_it(label, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("my work").mkdir()
    write("my work/beside_it.py", "HANDS = 7")
    lines = [
        "\ufefffrom __future__ import annotations",
        "import dataclasses, random",
        "from beside_it import HANDS",
        "@dataclasses.dataclass",
        "class Plan: hands: int",
        "def f(briefing): return {'env_control': Plan(random.choice([HANDS])).hands}",
        "if __name__ == '__main__': raise SystemExit",
    ]
    write("my work/random.py", "\r\n".join(lines))
    sim = drought(policy=label)
    sim.advance(1)
    assert sim.history.estimates[0].hands["env_control"] == 7


@pytest.mark.parametrize("label", ["sim.policy:hands_needed", "mine:f", "a_package.part:f"])
def test_a_module_may_be_installed_or_in_the_current_folder(label):
    Path("a_package").mkdir()
    for name in ("mine.py", "a_package/part.py"):
        write(name, "from sim.policy import hands_needed as f")
    sim = drought(policy=label)
    sim.advance(1)
    assert sim.history.estimates[0].source == label
