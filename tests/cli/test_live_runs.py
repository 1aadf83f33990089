"""`start`, `ps`, `attach`, `stop` and `resume`, with real processes and a real terminal."""

import signal
from pathlib import Path

import psutil

from sim.simulation import Simulation
from tests.cli.live import SMALL, headless, in_an_empty_folder, kill, listed, start  # noqa: F401
from tests.lab.support import dosadi
from tests.runs import calm
from tests.terminal import DOSADI, Terminal


def test_runs_are_started_listed_and_stopped_and_a_killed_one_leaves_no_ghost(tmp_path):
    saves = tmp_path / ("long" * 50)
    assert (start("--paused", "--saves", saves), start("drought")) == ("founding-7", "drought-7")
    assert start("--paused") == "founding-7-2"
    first = listed()["founding-7"]
    worker = psutil.Process(first.pop("pid"))
    assert first == {
        "name": "founding-7",
        "scenario": "founding",
        "day": 0,
        "paused": True,
        "lockdown": False,
    }
    several = dosadi("attach")
    assert (several.code, "founding-7, drought-7, founding-7-2" in several.err) == (2, True)

    kill(listed()["drought-7"]["pid"])
    assert dosadi("stop", "founding-7").code == 0
    assert list(listed()) == ["founding-7-2"]
    assert [Simulation.load(path).seed for path in saves.glob("runs/*/autosave-*")] == [7]
    assert dosadi("stop", "founding-7").code == 1
    assert worker.wait(60) in (0, None)


def test_bad_input_starts_nothing():
    result = dosadi("start", "--set", "colony.populaton=3")
    assert (result.code, result.out, listed()) == (2, "", {})


def test_a_monitor_is_joined_detached_attached_again_and_stopped_from_outside():
    with Terminal(DOSADI, *SMALL, "--paused") as first:
        first.until("PAUSED")
        with Terminal(DOSADI, "attach", "--read-only", "--as", "ilse") as viewer:
            first.until(r"with ilse \(read-only\)")
            viewer.until("(?s)read-only.*with operator.*Quit")
            viewer.type("l")
            viewer.until("This screen is read-only")
            first.type(">Dy")
            assert (first.exit_code(), first.is_restored()) == (0, True)
            assert b"dosadi attach founding-7" in first.output
            viewer.until("Day 1 00:00")
            viewer.hang_up()
        with Terminal(DOSADI, "attach") as second:
            second.until("(?s)Day 1 00:00.*Quit")
            second.type("l")
            second.until("by ada")
            second.type("q")
            assert second.exit_code() == 0
        assert listed()["founding-7"]["lockdown"]
        with Terminal(DOSADI, "resume") as third:
            third.until("founding-7 is still live")
            third.type("\r")
            third.until("LOCKDOWN ACTIVE")
            assert list(listed()) == ["founding-7"]
            assert dosadi("stop", "founding-7").code == 0
            assert (third.exit_code(), third.is_restored()) == (0, True)
            assert b"It was stopped by ada" in third.output


def test_a_headless_run_can_be_watched_but_not_rewound_and_stop_keeps_it():
    with headless() as process, Terminal(DOSADI, "attach") as viewer:
        viewer.until(r"(?s)Day [1-9].*Quit")
        viewer.type("<")
        viewer.until("only goes forward")
        assert dosadi("stop", "founding-7").code == 0
        assert (process.wait(60), viewer.exit_code()) == (128 + signal.SIGTERM, 0)
        assert "stopped by ada" in process.stderr.read()
    (autosave,) = Path("s").glob("runs/*/autosave-*")
    assert Simulation.load(autosave).day > 0


def test_cleaning_lists_first_and_spares_named_saves_and_live_runs():
    for _ in range(2):
        dosadi("stop", start("--paused"))
    old, with_a_named_save = sorted(Path("s/runs").iterdir())
    calm().save(with_a_named_save / "mine.toml")
    calm().save("s/named.toml")
    start("--paused")
    before = set(Path("s").rglob("*"))
    assert "in 3 run folders" in dosadi("saves").out
    assert old.name not in dosadi("saves", "--clean", "--yes").out
    assert old.name in dosadi("saves", "--clean", "--older-than", 0).out
    assert set(Path("s").rglob("*")) == before
    assert dosadi("saves", "--clean", "--older-than", 0, "--yes").code == 0
    assert set(Path("s").rglob("*")) == {p for p in before if old not in (p, *p.parents)}
