import pytest


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """The user's config folder, empty, and a terminal that changes no picture."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    folder = tmp_path / "config" / "dosadi"
    (folder / "themes").mkdir(parents=True)
    return folder
