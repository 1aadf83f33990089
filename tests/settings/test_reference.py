import re
from pathlib import Path

from docs.settings import render

PAGE = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")


def test_the_page_is_current():
    assert render() == PAGE, "Run `make reference`."


def test_a_row_has_the_default_and_the_range():
    page = render()
    assert "| `happiness.events.praise` | `8` | -100 to 100 |" in page
    assert "| `colony.population` † | `240` | 24 to 100,000, whole |" in page
    assert "| `performance.metrics.quality.weight` | `0.4` |" in page


def test_a_row_names_the_model_that_it_came_with():
    page = render()
    assert "| `tasks.runaway` ² |" in page
    assert "| `forecasts.notice` ³ |" in page


def test_its_scenario_loads(write, scenario):
    (text,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    loaded = scenario(write("example.toml", text))
    assert [entry.tick for entry in loaded.timeline] == [240_000, 540_000]
