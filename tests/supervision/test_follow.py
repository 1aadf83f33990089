import json
import os
import random

import pytest

from sim.supervision import lines
from sim.supervision.audit import AuditLog
from sim.supervision.follow import Follower


@pytest.fixture
def path(tmp_path):
    return tmp_path / "task_log.jsonl"


@pytest.fixture
def follow():
    followers = []
    yield lambda *arguments: followers.append(Follower(*arguments)) or followers[-1]
    for follower in followers:
        follower.close()


def drain(follower):
    return [line for batch in iter(follower.poll, None) for line in batch.lines]


def add(path, data):
    with path.open("ab") as file:
        file.write(data)


@pytest.mark.parametrize("inside", ["", "task_log.jsonl"])
def test_waits_for_a_log_or_a_folder_that_does_not_exist_yet(tmp_path, follow, inside):
    follower = follow(tmp_path / "later", 5)
    assert (drain(follower), follower.waiting) == ([], True)
    AuditLog(tmp_path / "later" / inside).append({})
    assert (drain(follower), follower.waiting) == ([b"{}"], False)


def test_half_a_line_waits_for_the_rest_but_a_whole_object_does_not(path, follow):
    add(path, b'{"a": {}')
    follower = follow(path, 5)
    assert (drain(follower), follower.unfinished) == ([], True)
    add(path, b"}")
    assert (drain(follower), follower.unfinished) == ([b'{"a": {}}'], False)
    add(path, b"\r\n\nnext\n")
    assert drain(follower) == [b"", b"next"]


@pytest.mark.parametrize("after", [b"new\n", b"new, and longer than the old\n"])
def test_truncation_starts_again(path, follow, after):
    add(path, b"old line\n")
    follower = follow(path, 5)
    drain(follower)
    path.write_bytes(after)
    assert drain(follower) == [after.strip()]


def test_rotation_by_another_tool_finishes_the_old_file_first(path, follow):
    add(path, b"1\n")
    follower = follow(path, 5)
    add(path, b"2\nhalf")
    path.rename(path.with_name("task_log.jsonl.1"))
    assert drain(follower) == [b"1", b"2"]
    add(path, b"3\n")
    assert drain(follower) == [b"", b"3"]


def test_an_endless_line_is_one_skipped_line(path, follow, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 100_000)
    add(path, b"1\n" + b"x" * 300_000 + b"\n2\n")
    assert drain(follow(path, 5)) == [b"1", b"", b"2"]


def test_a_pipe_in_the_logs_place_is_a_problem_and_not_a_wait(path, follow):
    os.mkfifo(path)
    follower = follow(path, 5)
    assert drain(follower) == []
    assert "not a regular file" in follower.problem


def test_the_start_reads_only_the_end_of_a_long_log(path, follow, monkeypatch):
    add(path, b"0123456789\n" * 500_000)
    read, pread = [], os.pread
    monkeypatch.setattr(os, "pread", lambda *call: read.append(call[1]) or pread(*call))
    assert len(drain(follow(path, 1000))) == 1000
    assert sum(read) < 300_000


@pytest.mark.parametrize("seed", range(25))
def test_every_line_comes_once_and_in_order_however_the_log_rotates(path, follow, seed):
    chance = random.Random(seed)
    log = AuditLog(path, max_bytes=chance.choice([1, 40, 200, 10_000]))
    before, last = chance.randrange(30), chance.choice([None, 0, 1, 7, 100])
    for number in range(before):
        log.append({"n": number})
    follower, seen = follow(path.parent, last), []
    for number in range(before, 60):
        log.append({"n": number})
        if chance.random() < 0.2 and (batch := follower.poll()):
            seen += batch.lines
    seen += drain(follower)
    earlier = [line for piece, _ in follower.earlier() for line in piece]
    assert [json.loads(line)["n"] for line in earlier + seen] == list(range(60))
    assert len(earlier) == (0 if last is None else max(0, before - last))
    assert follower.earlier_bytes == sum(len(line) + 1 for line in earlier)
