"""Several threads, tasks and processes on one folder."""

import asyncio
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from sim.supervision import TaskSupervisor
from sim.supervision.follow import Follower
from tests.supervision.support import PATIENCE, kinds, logged, python

WRITER = """if True:
    import sys
    from sim.supervision import TaskSupervisor
    supervisor = TaskSupervisor(sys.argv[1], max_log_bytes=200_000)
    print("ready", flush=True)
    sys.stdin.read()
    for number in range(5000):
        supervisor.monitor_loop(f"{sys.argv[2]}-{number}", 0)
"""
AGENT = """if True:
    import sys
    from sim.supervision import TaskSupervisor
    supervisor = TaskSupervisor(sys.argv[1])
    for line in sys.stdin:
        print(supervisor.monitor_loop("t", int(line))["reason"], flush=True)
"""


def test_four_processes_leave_twenty_thousand_whole_lines_across_rotations(tmp_path):
    follower, followed, totals = Follower(tmp_path, last=10), 0, []
    observer = TaskSupervisor(tmp_path)
    writers = [python(WRITER, tmp_path, name, stdin=subprocess.PIPE) for name in "abcd"]
    for writer in writers:
        assert writer.stdout.readline() == "ready\n"
    for writer in writers:
        writer.stdin.close()
    while True:
        done = all(writer.poll() is not None for writer in writers)
        totals.append(observer.get_supervision_status()["event_counts"]["total"])
        while (batch := follower.poll()) is not None:
            followed += len(batch.lines)
        if done:
            break
        time.sleep(0.01)  # The writers need the core.
    follower.close()

    events = logged(tmp_path)
    assert len(events) == len({event["event_id"] for event in events}) == 20_000
    for name in "abcd":
        own = [event["task_id"] for event in events if event["task_id"][0] == name]
        assert own == [f"{name}-{number}" for number in range(5000)]
    sizes = [path.stat().st_size for path in tmp_path.glob("task_log.jsonl*")]
    assert len(sizes) > 10
    assert max(sizes) <= 200_000
    assert totals == sorted(totals)
    assert totals[-1] == followed == 20_000


def test_halts_and_lockdown_reach_the_very_next_call_in_another_process(tmp_path):
    here = TaskSupervisor(tmp_path)
    with python(AGENT, tmp_path, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as agent:

        def there(count):
            print(count, file=agent.stdin, flush=True)
            return agent.stdout.readline().strip()

        assert there(0) == "within_limits"
        here.set_lockdown(True)
        assert there(0) == "lockdown_mode_active"
        here.set_lockdown(False)
        assert there(4) == "loop_exceeded"
        assert here.monitor_loop("t", 0)["reason"] == "task_halted"
        here.resume_task("t")
        assert there(0) == "within_limits"
        there(4)
        agent.kill()
        agent.wait(PATIENCE)
    assert TaskSupervisor(tmp_path).monitor_loop("t", 0)["reason"] == "task_halted"


def test_threads_and_asyncio_tasks_share_a_supervisor(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_log_bytes=30_000)

    async def agent(name):
        for _ in range(50):
            supervisor.monitor_delegation(name, 0, context={"padding": "x" * 500})
            await asyncio.sleep(0)

    async def team(number):
        await asyncio.gather(*(agent(f"{number}-{member}") for member in range(3)))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: asyncio.run(team(number)), range(6)))
    assert len({event["event_id"] for event in logged(tmp_path)}) == 900
    assert supervisor.get_supervision_status()["event_counts"]["total"] == 900


def test_many_hands_on_the_switch_log_it_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        thrown = list(pool.map(lambda _: TaskSupervisor(tmp_path).set_lockdown(True), range(8)))
    assert thrown.count(True) == 1
    assert kinds(tmp_path) == ["lockdown_engaged"]
