import time

import pytest


@pytest.fixture
def clock(monkeypatch):
    """A list whose one item is the wall clock's seconds."""
    seconds = [1000]
    monkeypatch.setattr(time, "time", lambda: seconds[0])
    monkeypatch.setattr(time, "time_ns", lambda: seconds[0] * 10**9)
    return seconds
