import gc

import pytest


@pytest.fixture(autouse=True)
def _saves_beside_the_test(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "saves"))


@pytest.fixture(autouse=True)
def _fewer_searches_for_garbage():
    """An app makes so many objects that they would take a fifth of each test's time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    yield
    gc.set_threshold(*usual)
