import os

import pytest

from sim.core.errors import InputError, StorageError
from sim.core.files import read_text, write_atomic


def test_the_limit_is_exact(tmp_path):
    path = tmp_path / "a"
    path.write_text("12345")
    assert read_text(path, 5) == "12345"
    with pytest.raises(InputError, match="limit of 4 bytes"):
        read_text(path, 4)


def test_what_cannot_be_read_says_why(tmp_path):
    (tmp_path / "latin").write_bytes("a\nZoë".encode("latin-1"))
    for name, why in (("latin", "line 2.*UTF-8"), ("none", "not exist"), (".", "is a folder")):
        with pytest.raises(InputError, match=why):
            read_text(tmp_path / name, 100)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "new/a"
    write_atomic(path, "old")

    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="no space left"):
        write_atomic(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])
