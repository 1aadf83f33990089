import pytest

from sim.supervision import TaskSupervisor
from tests.supervision.support import kinds, logged, write_caps


def delegate(folder, times):
    """From a new supervisor each time, as separate processes would."""
    return [TaskSupervisor(folder).monitor_delegation("a", 0)["reason"] for _ in range(times)]


def test_a_surge_is_logged_once_until_it_has_died_down(tmp_path, clock):
    delegate(tmp_path, 10)
    write_caps(tmp_path, surge_delegations=3)
    assert delegate(tmp_path, 6) == ["within_limits"] * 6
    clock[0] += 60
    delegate(tmp_path, 4)
    alerts = [(e["event_type"], e["delegations"]) for e in logged(tmp_path) if "delegations" in e]
    assert alerts == [("surge", 4), ("surge_ended", 1), ("surge", 4)]


def test_a_surge_throws_the_lockdown_for_as_long_as_the_window_is_full(tmp_path, clock):
    write_caps(tmp_path, surge_delegations=2, surge_seconds=10, surge_lockdown=True)
    operator = TaskSupervisor(tmp_path)
    operator.monitor_delegation("denied, and so not counted", 9)
    assert delegate(tmp_path, 3) == ["within_limits"] * 2 + ["lockdown_mode_active"]
    assert kinds(tmp_path)[-3:] == ["surge", "lockdown_engaged", "lockdown_enforced"]
    operator.set_lockdown(False)
    assert delegate(tmp_path, 1) == ["lockdown_mode_active"]
    clock[0] += 10
    operator.set_lockdown(False)
    assert delegate(tmp_path, 1) == ["within_limits"]


def test_a_surge_is_still_seen_when_its_count_cannot_be_shared(tmp_path, clock, caplog):
    (tmp_path / ".supervisor/surge.json").mkdir(parents=True)
    supervisor = TaskSupervisor(tmp_path, surge_delegations=2)
    for _ in range(4):
        supervisor.monitor_delegation("a", 0)
    assert kinds(tmp_path).count("surge") == caplog.text.count("only this process") == 1


def test_a_surge_setting_needs_its_limit_from_the_arguments_or_the_file(tmp_path):
    with pytest.raises(ValueError, match="surge_lockdown does nothing without surge_delegations"):
        TaskSupervisor(tmp_path, surge_lockdown=True)
    write_caps(tmp_path, surge_delegations=0)
    supervisor = TaskSupervisor(tmp_path, surge_lockdown=True)
    assert supervisor.monitor_delegation("a", 0)["reason"] == "lockdown_mode_active"
