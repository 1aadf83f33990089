import contextlib

import pytest

from dosadi_tui.cli import sweep_runner
from sim.lab.trials import run_trial
from tests.lab.support import InlinePool
from tests.openai_server import OpenAIServer

_BASELINES = {}


def _run_baseline_once(trial):
    """Every score here has the same baselines. Whatever runs the user's code is run each time."""
    if trial.code:
        return run_trial(trial)
    if (key := repr(trial)) not in _BASELINES:
        _BASELINES[key] = run_trial(trial)
    return _BASELINES[key]


@pytest.fixture
def pool(monkeypatch):
    pool = InlinePool(work=_run_baseline_once)
    monkeypatch.setattr(sweep_runner, "LocalPool", lambda jobs: pool)
    return pool


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def serve(monkeypatch):
    """Starts a server with that script, and points the environment at it."""
    with contextlib.ExitStack() as stack:

        def started(*script):
            server = stack.enter_context(OpenAIServer(*script))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield started
