import contextlib
import json
import re
import uuid

import pytest

from dosadi_tui.protocol.clock import Rewind
from dosadi_tui.protocol.commands import Give
from dosadi_tui.ui.keymap import clash, default_keymap
from dosadi_tui.watch.app import ACTIONS, WatchApp
from sim.commands import Praise
from sim.supervision import TaskSupervisor
from sim.supervision.follow import Follower
from tests.runs import DAY
from tests.supervision.support import kinds, write_caps
from tests.ui.driving import HOSTILE, asynchronous, messages, press, screen_text, until
from tests.worker.support import served


@contextlib.asynccontextmanager
async def watching(path, last=1000, size=(120, 36)):
    with contextlib.closing(Follower(path, last)) as follower:
        async with WatchApp(follower).run_test(size=size) as pilot:
            yield pilot


def shows(pilot, pattern):
    return lambda: re.search(pattern, screen_text(pilot.app))


def event(kind, who, time, **fields):
    return json.dumps({"event_type": kind, "task_id": who, "timestamp": time, **fields}) + "\n"


@asynchronous
async def test_a_halt_bears_its_own_time_and_a_finished_task_is_not_ok_for_ever(tmp_path):
    count = {"loop_count": 2, "max_loops": 3, "risk_level": "medium"}
    (tmp_path / "task_log.jsonl").write_text(
        event("loop_monitored", "done", "2020-03-02T08:00", **count)
        + event("loop_monitored", "wild", "2020-03-02T09:00", **count)
        + event("task_halted", "wild", "2020-03-02T09:40")
        + event("halt_enforced", "wild", "2020-03-02T09:55")
    )
    TaskSupervisor(tmp_path).monitor_budget("free", 7)
    async with watching(tmp_path) as pilot:
        await until(pilot, shows(pilot, r"09:40 +wild halted"))
        await until(pilot, shows(pilot, r"(?s)free +no cap.*done +quiet"))


@asynchronous
async def test_those_nearest_their_caps_stay_in_view(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_loops_per_task=100)
    supervisor.monitor_loop("first", 1)
    async with watching(tmp_path) as pilot:
        await until(pilot, "1/100")
        for count in range(2, 60):
            supervisor.monitor_loop(f"task-{count}", count)
        await until(pilot, "59/100")


@asynchronous
async def test_a_lockdown_from_above_and_bad_caps_are_on_screen(tmp_path):
    (below := tmp_path / "fleet").mkdir()
    write_caps(below, max_token_per_task=5)
    TaskSupervisor(tmp_path).set_lockdown(True)
    async with watching(below, size=(200, 36)) as pilot:
        await until(pilot, "check the caps file")
        await until(pilot, f"for all of {tmp_path}")


def test_no_keys_clash():
    assert clash(default_keymap(ACTIONS)) == ""


@asynchronous
async def test_a_runaway_is_seen_resumed_and_halted_again(tmp_path):
    supervisor = TaskSupervisor(tmp_path / "later")
    async with watching(supervisor.folder, size=(80, 24)) as pilot:
        await until(pilot, "does not exist yet")
        supervisor.monitor_loop("calm", 1)
        supervisor.monitor_loop("wild", 4)
        await until(pilot, "wild ran away: loop 4 of 3")
        await until(pilot, shows(pilot, r"wild +■ halted +4/3"))
        await until(pilot, shows(pilot, r"loop_exceeded +1"))
        await press(pilot, "u", "enter")
        await until(pilot, "Resume wild?")
        await press(pilot, "y")
        await until(pilot, "loop 4 of 3; resumed by ada")
        assert supervisor.monitor_loop("wild", 3)["status"] == "ok"
        await press(pilot, "2", "G", "h", *"slow", "enter")
        await until(pilot, "calm halted by ada: slow")
    assert supervisor.get_supervision_status()["halted"] == {"calm": "slow"}


@asynchronous
async def test_lockdown_engages_at_once_but_lifting_asks(tmp_path):
    # With no log, a warning about that would cover the switch, and take the click.
    (tmp_path / "task_log.jsonl").touch()
    supervisor = TaskSupervisor(tmp_path)
    async with watching(tmp_path) as pilot:
        await press(pilot, "l")
        await until(pilot, "( ON  ● )")
        assert supervisor.monitor_loop("t1", 0)["reason"] == "lockdown_mode_active"
        await until(pilot, "LOCKDOWN ACTIVE  Holding t1")
        await press(pilot, "l")
        await until(pilot, "Lift the lockdown?")
        await press(pilot, "l", "enter", "escape", "4", "enter")
        await until(pilot, lambda: len(pilot.app.screen_stack) == 1)
        assert supervisor.get_supervision_status()["lockdown_mode"]
        await pilot.click("#lockdown", offset=(5, 1))
        await until(pilot, "Lift the lockdown?")
        await press(pilot, "y")
        await until(pilot, "( ○ OFF )")
        assert kinds(tmp_path) == ["lockdown_engaged", "lockdown_enforced", "lockdown_lifted"]
        supervisor.set_lockdown(True, "from elsewhere", "bob")
        await until(pilot, "by bob · from elsewhere")
        await press(pilot, "L")
        await until(pilot, "Lift the lockdown?")
        supervisor.set_lockdown(False)
        supervisor.set_lockdown(True, "worse now", "bob")
        await press(pilot, "y")
        await until(pilot, "thrown again meanwhile")
        assert supervisor.get_supervision_status()["lockdown_mode"]


@asynchronous
async def test_earlier_lines_are_counted_and_their_alerts_come_in_below(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_log_bytes=2000)
    supervisor.monitor_delegation("ancient", 3)
    with (tmp_path / "task_log.jsonl").open("a") as log:
        log.write("junk\n\n")
    for _ in range(40):
        supervisor.monitor_loop("t", 0)
    supervisor.monitor_delegation("recent", 3)
    async with watching(tmp_path, last=5) as pilot:
        await until(pilot, "42 events · 2 skipped")
        await until(pilot, shows(pilot, r"recent may not delegate.*\n.*ancient may not delegate"))
        (tmp_path / "task_log.jsonl").write_text('{"half')
        await until(pilot, "half a line")
        assert any("truncated" in message for message in messages(pilot.app))


@asynchronous
async def test_a_runs_switch_works_across_a_branch_and_not_once_it_has_ended(open_client):
    client = open_client(days=2)
    first = client.run.folder.path
    with served(client.session) as owner:
        async with watching(first) as pilot:
            await until(pilot, "live run")
            owner.ask(Rewind(DAY))
            await until(pilot, lambda: client.sim.day == 1)
            owner.ask(Give(Praise("ada_001")))
            await until(pilot, "has branched")
            await press(pilot, "l")
            await until(pilot, "since day 1 00:00 · by ada")
            await until(pilot, "Lockdown engaged")
            assert client.sim.world.lockdown
            owner.close()
            await until(pilot, "run ended")
            client.run.close()
            assert "LOCKDOWN ACTIVE" not in screen_text(pilot.app)
            await press(pilot, "l")
            await until(pilot, lambda: any("not live" in text for text in messages(pilot.app)))
    assert "lockdown_engaged" not in kinds(first)


@pytest.mark.parametrize("name", ["no-such-folder", "other.log"])
@asynchronous
async def test_where_nobody_would_obey_it_the_switch_stays_off(tmp_path, name):
    (tmp_path / "other.log").touch()
    async with watching(tmp_path / name) as pilot:
        await press(pilot, "l")
        await until(pilot, lambda: messages(pilot.app))
        assert not pilot.app.view.switch.state.active
    assert list(tmp_path.iterdir()) == [tmp_path / "other.log"]


@asynchronous
async def test_any_text_at_any_size(tmp_path):
    folder = tmp_path / "[b][ x"
    folder.mkdir()
    with (folder / "task_log.jsonl").open("w") as log:
        for text in reversed(HOSTILE):
            loop = {"task_id": text, "loop_count": 4, "max_loops": 3}
            print(json.dumps({"event_type": text, "reason": text, "agent_id": text}), file=log)
            print(json.dumps({"event_type": "loop_exceeded", **loop}), file=log)
    async with watching(folder) as pilot:
        await until(pilot, "[/x] ran away")
        await until(pilot, "[b][ x/task_log.jsonl")
        await press(pilot, "enter", "r", "escape", "h")
        await until(pilot, "Halt [/x]")
        assert "\x1b" not in screen_text(pilot.app)
        await press(pilot, "escape")
        for size in [(1, 1), (30, 8), (200, 55)]:
            await pilot.resize_terminal(*size)
            await press(pilot, "tab", "G")
        await until(pilot, "16 events")


@asynchronous
async def test_spending_is_shown_and_an_agent_named_only_in_context_can_be_halted(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_tokens_per_task=5000)
    context = {"agent_id": uuid.UUID(int=7)}
    supervisor.monitor_budget("essay", 4000, 0.0175, context=context)
    async with watching(tmp_path, size=(200, 40)) as pilot:
        await until(pilot, "essay nears its cap: tokens 4,000 of 5,000")
        await until(pilot, shows(pilot, r"essay +· near +4,000/5,000 +tokens"))
        await until(pilot, shows(pilot, r"essay +ok +0.0175 +cost"))
        await press(pilot, "2", "j", "h", "enter")
        await until(pilot, "0007 halted by ada")
    assert supervisor.monitor_budget("another", context=context)["reason"] == "task_halted"


@asynchronous
async def test_one_tasks_trouble_is_one_row_until_it_is_acknowledged_or_over(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    for count in range(2, 7):
        supervisor.monitor_loop("wild", count)
    async with watching(tmp_path) as pilot:
        alerts = pilot.app.view.alerts
        await until(pilot, "wild ran away: loop 4 of 3; refused: it is halted (6 events)")
        assert (len(alerts.records), alerts.urgent) == (1, 1)
        await press(pilot, "m")
        supervisor.monitor_loop("wild", 7)
        await until(pilot, lambda: (len(alerts.records), alerts.urgent) == (2, 1))
        supervisor.resume_task("wild")
        await until(pilot, lambda: (len(alerts.records), alerts.urgent) == (2, 0))


@asynchronous
async def test_a_resumed_task_is_no_longer_urgent_however_long_ago_it_was_halted(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    for number in range(10):
        supervisor.halt_task(f"t{number}", "a drill")
    supervisor.resume_task("t0")
    async with watching(tmp_path) as pilot:
        await until(pilot, "11 events")
        assert pilot.app.view.alerts.urgent == 9


@asynchronous
async def test_a_lockdown_that_is_lifted_is_no_longer_urgent_and_stays_in_order(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    for on in (True, False, True):
        supervisor.set_lockdown(on)
        supervisor.monitor_loop("t", 0)
    async with watching(tmp_path, size=(80, 24)) as pilot:
        alerts = pilot.app.view.alerts
        await until(pilot, "2 urgent")
        assert [(row.text, row.over) for row in alerts.records] == [
            ("t refused: lockdown", False),
            ("Lockdown engaged", False),
            ("Lockdown lifted", True),
            ("t refused: lockdown", True),
            ("Lockdown engaged", True),
        ]
        await press(pilot, *"2/zzz")
        await until(pilot, "Keys: is.")


@asynchronous
async def test_lifting_one_quarantine_leaves_another_open(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    for kind, work in (("engaged", "water"), ("engaged", "food"), ("lifted", "water")):
        event = {"event_type": f"quarantine_{kind}", "work_type": work, "reason": work}
        supervisor.log_supervision_event({**event, "risk_level": "critical"})
    async with watching(tmp_path) as pilot:
        await until(pilot, "quarantine_lifted")
        still_open = [row.text for row in pilot.app.view.alerts.records if not row.over]
        assert still_open == ["quarantine_engaged: food"]
