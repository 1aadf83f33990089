import pytest

from dosadi_tui.worker.session import Desk
from dosadi_tui.worker.pacing import Pacer
from sim.live.live_run import LiveRun
from sim.storage.start import Start


@pytest.fixture
def open_desk(tmp_path, monkeypatch):
    """Opens a small colony, paused, in this process. The current folder is empty."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    desks = []

    def opened(source=None, days=0, **settings):
        start = Start(source, seed=7, population=24, settings=settings)
        desks.append(Desk(LiveRun.open(start), Pacer(None, paused=True)))
        desks[-1].sim.advance(days)
        return desks[-1]

    yield opened
    for desk in desks:
        desk.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()
