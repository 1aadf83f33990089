"""Live runs in processes of their own, and the command line in the test's."""

import contextlib
import os
import subprocess

import psutil
import pytest

from dosadi_tui.protocol import registry
from tests.lab.support import dosadi
from tests.runs import DOSADI
from tests.supervision.support import until
from tests.terminal import has_ended

SMALL = ("--seed", "7", "--population", "24")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """Whatever is still live in this test's own list of runs is ended afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "s"))
    yield
    for entry in registry.live_runs():
        if entry.pid != os.getpid():
            kill(entry.pid)


def start(*flags):
    result = dosadi("start", *SMALL, *flags)
    assert result.code == 0, result.err
    return result.out.removesuffix("\n")


def listed():
    return {each["name"]: each for each in dosadi("ps", "--json").json}


def kill(pid):
    process = psutil.Process(pid)
    process.kill()
    until(lambda: has_ended(process))


@contextlib.contextmanager
def headless(*flags):
    argv = [*DOSADI, "run", *SMALL, "--days", "100000", *flags]
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            until(registry.live_runs)
            yield process
        finally:
            process.kill()
