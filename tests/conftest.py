import compileall
import gc
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from textual.app import App

pytest_plugins = ["tests.quick", "tests.worker.support"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores these, and so would every process that a test sends one to.
signal.signal(signal.SIGINT, signal.default_int_handler)
for _number in (signal.SIGQUIT, signal.SIGHUP):
    signal.signal(_number, signal.SIG_DFL)

# Runs and screens make so many objects that the search for garbage would take a sixth of the time.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_sessionstart(session):
    """Where Python writes no bytecode, each process of each test would compile Dosadi anew."""
    if not hasattr(session.config, "workerinput"):
        for package in ("sim", "dosadi_tui"):
            compileall.compile_dir(session.config.rootpath / package, quiet=2)


@pytest.fixture(scope="session", autouse=True)
def _apps_end_as_in_a_terminal():
    """`App.run` cancels the app's workers before it closes the screens, and `run_test` after."""
    shut_down = App._shutdown

    async def in_order(app):
        app.workers.cancel_all()
        await shut_down(app)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(App, "_shutdown", in_order)
        yield


@pytest.fixture(scope="session")
def _homes(tmp_path_factory):
    """One folder for all: `mktemp` lists those that it has made, and so slows with every test."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def _own_folders(_homes, monkeypatch, request):
    """No test reads or writes the folders of whoever runs it."""
    home = Path(tempfile.mkdtemp(dir=_homes))
    for name in ("DOSADI_SAVES", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(home / name.lower()))
    runtime = tempfile.TemporaryDirectory(dir="/tmp")  # A socket's path must be short.
    request.addfinalizer(runtime.cleanup)
    monkeypatch.setenv("XDG_RUNTIME_DIR", runtime.name)
    monkeypatch.setenv("LOGNAME", "ada")
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("NO_COLOR", "TEXTUAL_THEME", "DOSADI_SUPERVISOR_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def config():
    """The user's config folder, empty."""
    folder = Path(os.environ["XDG_CONFIG_HOME"], "dosadi")
    (folder / "themes").mkdir(parents=True)
    return folder
