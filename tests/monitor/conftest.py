import pytest


@pytest.fixture(autouse=True)
def _saves_beside_the_test(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "saves"))
