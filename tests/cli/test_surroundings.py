"""What a service manager, a notebook or a talkative policy puts around a command."""

import os
import signal

import pytest

from dosadi_tui.worker import process
from sim import Simulation
from tests.cli.live import SMALL, in_an_empty_folder  # noqa: F401
from tests.lab import support
from tests.runs import dosadi


def test_a_run_started_with_no_streams_and_sigchld_ignored_is_saved():
    def as_a_service():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        os.closerange(0, 3)

    assert dosadi("start", *SMALL, "--paused", preexec_fn=as_a_service).returncode == 0
    path = support.dosadi("stop", "founding-7").err.partition("It is saved as ")[2].strip()
    assert Simulation.load(path).seed == 7


def test_a_workers_stderr_is_bounded_and_keeps_its_last_words(capfd):
    os.write(2, b"x" * 1_000_001)
    process._trim_stderr()
    os.write(2, b"last words")
    process._trim_stderr()
    assert capfd.readouterr().err == "last words"


def test_plot_needs_no_notebooks_back_end(monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setenv("MPLBACKEND", "a_notebooks_own")
    result = dosadi("plot", "missing", "--out", "a.png")
    assert result.stderr.startswith("dosadi: There is no file, scenario or save called 'missing'")
