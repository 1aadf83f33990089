"""Every command, when its output cannot be written or its input is not what it hoped for."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

from dosadi_tui.cli.main import main
from sim import Simulation
from sim.supervision import TaskSupervisor
from sim.supervision.lines import LONGEST_LINE
from tests.lab.support import SMALL, dosadi
from tests.supervision.support import PATIENCE
from tests.terminal import DOSADI

PRINTING = [
    ("--help",),
    ("config",),
    ("ps", "--json"),
    ("run", *SMALL, "--days", 0),
    ("saves", "--saves", "."),
    ("verify", "s.toml"),
    ("compare", "s.toml", "s.toml"),
    ("lockdown", "status", "."),
    ("watch", "."),
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Simulation.new(seed=1, population=24).save("s.toml")
    TaskSupervisor(".").monitor_loop("t", 0)


def through(stream, arguments, monkeypatch, capsys):
    """The exit code and standard error, with `stream` for standard output."""
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr("sys.stdout", stream)
        main(list(map(str, arguments)))
    return ending.value.code, capsys.readouterr().err


@pytest.mark.parametrize("arguments", PRINTING, ids=lambda arguments: arguments[0])
def test_a_reader_who_has_left_is_no_error(arguments, monkeypatch, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert through(pipe, arguments, monkeypatch, capsys) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has /dev/full")
@pytest.mark.parametrize("arguments", PRINTING, ids=lambda arguments: arguments[0])
def test_a_full_disk_is_one_line(arguments, monkeypatch, capsys):
    message = "dosadi: Cannot print the results: no space left on device.\n"
    with Path("/dev/full").open("w") as full:
        assert through(full, arguments, monkeypatch, capsys) == (1, message)


def test_a_tilde_that_the_shell_left_alone_means_home(tmp_path):
    Path("c.toml").write_text("colony.population = 24")
    flags = ("--config=~/c.toml", "--days=0.1", "--saves=~/saves")
    assert dosadi("run", *flags, "--out=~/rec", "--save=~/y.json").code == 0
    assert dosadi("run", "~/y.json", "--days=0").code == dosadi("verify", "~/y.json").code == 0
    assert dosadi("sweep", *flags, "--seeds=1", "--out=~/study").code == 0
    assert "loop_monitored" in dosadi("watch", "~", "--once").out
    assert {"rec", "study"} <= {path.name for path in tmp_path.iterdir()}
    assert not Path("~").exists()


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("run --set colony.population = 30", "--set colony.population=30"),
        ("config --set colony.population =30", "--set colony.population=30"),
        ("config --set colony.population= 30", "--set colony.population=30"),
        ("sweep --out o --vary colony.reserve=0.2, 0.3", "--vary colony.reserve=0.2,0.3"),
        ("sweep --out o --vary colony.reserve=0.2..0.3", "as in colony.reserve=0.2,0.3"),
        ("sweep --out o --vary colony.population=30-60", "as in colony.population=30,60"),
        ("run --days 1y", "'1y'. Write a number of days with no unit, such as 365"),
        ("run --population 10k", "'10k'. Write a whole number, such as 960"),
        ("sweep --out o --seeds 1..5", "Write a whole number, such as 10"),
    ],
)
def test_a_mistyped_flag_is_shown_how_it_is_written(line, mend):
    result = dosadi(*line.split())
    assert (result.code, result.out) == (2, "")
    assert mend in result.err


@pytest.mark.parametrize("day", [0, 0.5])
def test_a_skipped_command_is_said_once_on_stderr(day):
    Path("t.toml").write_text(f'timeline = [{{day = {day}, do = "fire", councillor = "Adda"}}]')
    result = dosadi("run", "t.toml", *SMALL, "--days", 1, "--json", "--out", "rec")
    assert (result.code, result.json["totals"]["fired"]) == (0, 0)
    (warning,) = [line for line in result.err.splitlines() if "Skipped fire Adda" in line]
    assert "Did you mean 'Ada'" in warning


def test_watch_reads_a_pipe_and_shows_an_ordinary_loggers_lines_as_they_are():
    ordinary = '{"level": "info", "msg": "ready"}'
    too_long = '{"msg": "' + "x" * 2 * LONGEST_LINE + '"}'
    piped = f"{Path('task_log.jsonl').read_text()}{too_long}\n{ordinary}"
    result = subprocess.run(
        [DOSADI, "watch", "-"], input=piped, capture_output=True, text=True, timeout=PATIENCE
    )
    event, line = result.stdout.splitlines()
    assert (result.returncode, event.split()[2], line) == (0, "loop_monitored", ordinary)
    assert result.stderr.startswith("1 line skipped")


@pytest.mark.parametrize(("name", "mend"), [("log.gz", "gzip -dc log.gz |"), ("log", "plain text")])
def test_watch_fails_on_a_file_with_no_readable_line(name, mend):
    Path(name).write_bytes(gzip.compress(Path("task_log.jsonl").read_bytes()))
    result = dosadi("watch", name, "--once")
    assert (result.code, result.out) == (2, "")
    assert "no readable line" in result.err
    assert mend in result.err
