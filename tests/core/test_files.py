import fcntl
import os
import stat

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


def test_a_file_that_is_replaced_keeps_its_mode_and_its_links(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(0o600)
    link.symlink_to(private)
    write_atomic(link, "new")
    assert link.is_symlink()
    assert (private.read_text(), stat.S_IMODE(private.stat().st_mode)) == ("new", 0o600)


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(StorageError, match="not a regular file"):
        write_atomic(tmp_path / "pipe", "new")
    assert (tmp_path / "pipe").is_fifo()


def test_the_text_is_synced_before_the_rename_and_the_folder_after_it(tmp_path, monkeypatch):
    steps = []

    def noting(call):
        def note(descriptor, *_):
            is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
            steps.append((call, "folder" if is_folder else "file", (tmp_path / "a").exists()))

        return note

    monkeypatch.setattr(os, "fsync", noting("fsync"))
    monkeypatch.setattr(fcntl, "fcntl", noting("full"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)  # as on macOS
    write_atomic(tmp_path / "a", "new")
    assert steps == [
        *[(call, "file", False) for call in ("fsync", "full")],
        *[(call, "folder", True) for call in ("fsync", "full")],
    ]
