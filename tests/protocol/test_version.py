import pytest

from dosadi_tui.protocol import lifecycle


@pytest.mark.parametrize("name", ["protocol/frames.py", "text/spans.py"])
def test_a_change_to_what_a_message_holds_is_another_version(name, tmp_path, monkeypatch):
    monkeypatch.setattr(lifecycle, "__file__", str(tmp_path / "protocol" / "lifecycle.py"))
    source = tmp_path / name
    source.parent.mkdir()
    source.write_text("before")
    before = lifecycle.version.__wrapped__()
    source.write_text("after")
    assert lifecycle.version.__wrapped__() != before
