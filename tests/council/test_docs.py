"""The examples and tables in docs/council.md."""

import doctest
import re
from pathlib import Path

import attrs
import pytest

from sim.council import Charter
from sim.settings import load_settings

PAGE = (Path(__file__).parents[2] / "docs/council.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("number", range(len(blocks("pycon"))))
def test_the_python_sessions(tmp_path, monkeypatch, number):
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(blocks("pycon")[number], {}, "council", None, 0)
    results = doctest.DocTestRunner().run(session)
    assert results.failed == 0 < results.attempted


@pytest.mark.filterwarnings("error")
def test_the_two_councils_own_all_work(tmp_path):
    (tmp_path / "c.yaml").write_text(*blocks("yaml"))
    assert list(load_settings(tmp_path / "c.yaml").councils) == ["life-support", "logistics"]


def test_the_table_of_events():
    listed = re.findall(r"^\| `(\w+)` \| ([+-]\d+) \|", PAGE, re.M)
    assert {name: int(points) for name, points in listed} == attrs.asdict(
        Charter().happiness.events
    )
