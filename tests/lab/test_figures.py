"""`dosadi plot`: what each figure holds, read back from its lines, and what is refused."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dosadi_tui.cli import sweep_runner
from sim import Simulation
from sim.lab.figures.sources import figure_of
from tests.lab.support import SMALL, InlinePool, dosadi, table

RELEASED = Path(__file__).parents[1] / "released/0.1.0"
SCRIPT = """
model = 2
seed = 3
shocks.enabled = false
timeline = [
  {day = 1, do = "shock", work_type = "Food", load = 3, days = 2},
  {day = 2, do = "lockdown"},
  {day = 2.5, do = "lockdown", on = false},
  {day = 3.5, do = "fire", councillor = "Bob"},
  {day = 4, do = "quarantine", work_type = "Suits"},
]
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)


@pytest.fixture
def exported():
    Path("$a$ <b>.toml").write_text(SCRIPT)
    run = dosadi("run", "$a$ <b>.toml", *SMALL, "--days", 5, "--out", "out", "--save", "s.toml")
    assert run.code == 0, run.err
    return Path("out")


def panels_of(source):
    return figure_of(Path(source), lambda _: None, lambda _: None).axes


def spans_of(bars):
    return [(box.x0, box.x1) for box in (path.get_extents() for path in bars.get_paths())]


def words_in(svg):
    return [each.text for each in ElementTree.parse(svg).iterfind(".//{*}text")]


def test_a_runs_figure_has_its_days_and_marks_what_befell_it(exported):
    events, unmet, staffing, gauges, weights = panels_of(exported)
    days = table(Path("out/daily.csv"))
    assert list(unmet.lines[0].get_ydata()) == [100 * float(day["unmet"]) for day in days]
    assert max(unmet.lines[0].get_ydata()) > 1
    assert list(staffing.lines[1].get_ydata()) == [int(d["staff_food_processing"]) for d in days]
    assert list(gauges.lines[0].get_ydata()) == [100 * float(day["water"]) for day in days]

    lockdown, shock, quarantine = events.collections
    assert list(map(spans_of, (lockdown, shock, quarantine))) == [[(2, 2.5)], [(1, 3)], [(4, 5)]]
    lanes = [int(bars.get_paths()[0].get_extents().y0) for bars in (shock, quarantine)]
    assert [events.get_yticklabels()[lane].get_text() for lane in lanes] == ["Food", "Suits"]
    assert [(each.get_x(), each.get_width()) for each in unmet.patches] == [(2, 0.5)]
    bob = [
        float(r["vote_weight"]) for r in table(Path("out/councillors.csv")) if r["name"] == "Bob"
    ]
    assert list(weights.lines[1].get_ydata()) == bob
    assert weights.collections[0].get_offsets().tolist() == [[3.5, bob[-1]]]


@pytest.mark.parametrize("model", [2, 3])
def test_a_figure_shows_an_outbreak_that_nobody_has_traced_and_its_surge(model):
    run = Simulation.new(seed=1, population=48, model=model, settings={"colony.crew_size": 3})
    run.apply("contagion", work_type="water_handling", wide=model == 3)
    run.advance(4)
    run.save("outbreak.toml")
    events, _, _, gauges, _ = panels_of(Path("outbreak.toml"))
    assert {"Outbreak", "Surge"} <= {each.get_text() for each in events.get_legend().get_texts()}
    assert gauges.get_ylim()[1] == 100


def test_a_save_gives_the_figure_of_its_export_and_names_stay_text(exported):
    for source, out in (("s.toml", "save.svg"), (exported, "new/export.SVG")):
        assert dosadi("plot", source, "--out", out) == (0, f"Wrote {out}\n", "")
    assert Path("save.svg").read_bytes() == Path("new/export.SVG").read_bytes()
    assert "$a$ <b>: seed 3, 24 colonists, model 2, policy council" in words_in("save.svg")


def test_a_released_export_is_repeated_for_what_it_lacks():
    _, unmet, *_ = panels_of(RELEASED / "export")
    run = Simulation.new(RELEASED / "export/scenario.toml")
    run.advance(ticks=json.loads((RELEASED / "export/summary.json").read_text())["tick"])
    assert list(unmet.lines[0].get_ydata()) == [100 * d.values["unmet"] for d in run.history.days]

    shutil.copytree(RELEASED / "export", "edited")
    scenario = Path("edited/scenario.toml")
    scenario.write_text(scenario.read_text().replace("seed = 5", "seed = 6"))
    assert "does not repeat the run" in dosadi("plot", "edited", "--out", "a.svg").err


def test_a_sweeps_figure_has_the_paired_differences_of_its_table():
    vary = ("--vary", "policy=none,oracle", "--seeds", 3, "--days", 5)
    assert dosadi("sweep", "drought", *SMALL, *vary, "--out", "drought").code == 0
    first = panels_of("drought")[0]
    row = table(Path("drought/summary.csv"))[1]
    assert (first.get_xlabel()[:15], row["measure"]) == ("Δ % of the work", "unmet_percent")
    drawn = [*first.lines[0].get_xdata(), *first.lines[1].get_xdata()]
    printed = [float(row[key]) for key in ("difference_low", "difference_high", "difference")]
    assert drawn == pytest.approx(printed, abs=1e-4)
    assert dosadi("plot", "drought", "--out", "a.pdf").code == 0
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_a_scores_figure_has_a_panel_for_each_scenario():
    shutil.copytree(RELEASED / "sweep", "scored")
    fields = ("policy", "scenario", "score", "low", "high", "unmet_percent")
    rows = [("mine.py:f", "founding", 70, 60, 80, 1), ("mine.py:f", "calm", None, None, None, 0)]
    scores = [dict(zip(fields, row, strict=True)) for row in rows]
    Path("scored/scores.json").write_text(json.dumps(scores))
    drawn = [[list(line.get_xdata()) for line in each.lines[2:]] for each in panels_of("scored")]
    assert drawn == [[[60, 80], [70]], []]
    assert dosadi("plot", "scored", "--out", "a.png").code == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("source", "out", "message"),
    [
        ("s.toml", "a.jpg", "End it in .svg, .png or .pdf"),
        ("s.toml", "s.toml/a.png", "is not a folder"),
        ("nothing", "a.png", "no file, scenario or save"),
        ("drought", "a.png", "dosadi run drought --out"),
        (".", "a.png", "holds no export, sweep or score"),
        ("s.toml", "a.png", "has not finished a day"),
        (RELEASED / "sweep", "a.png", "Repeat the sweep's command"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_mend(source, out, message):
    Simulation.new(population=24).save("s.toml")
    result = dosadi("plot", source, "--out", out)
    assert (result.code, message in result.err, Path(out).exists()) == (2, True, False), result.err


def test_a_damaged_line_is_named_and_a_spreadsheets_saving_is_no_damage(exported):
    daily = exported / "daily.csv"
    lines = daily.read_text().splitlines()
    daily.write_text("\r\n".join(lines), "utf-8-sig")
    assert len(panels_of(exported)[1].lines[0].get_xdata()) == 5
    daily.write_text("\n".join([*lines[:2], "2,0,x", *lines[3:]]))
    assert "daily.csv, line 3: " in dosadi("plot", exported, "--out", "a.png").err


def test_without_matplotlib_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = dosadi("plot", "s.toml", "--out", "a.png")
    assert (result.code, "needs the extra 'plot'" in result.err) == (1, True)
