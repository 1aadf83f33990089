"""Code as people really write it. Named by a flag or a string, it has a process of its own."""

import asyncio
import os
import py_compile
import signal
import threading
from pathlib import Path

import pandas
import psutil
import pytest

from sim import MindError, Simulation
from sim.live.replay import rewound, verify
from tests.cli.live import SMALL, headless, in_an_empty_folder  # noqa: F401
from tests.lab.support import dosadi
from tests.minds.support import drought, estimates_of, write
from tests.runs import DAY
from tests.supervision.support import PATIENCE, until
from tests.terminal import has_ended

ANSWER = "\ndef f(briefing): return {'env_control': HANDS}\n"
COUNTING = "asked = []\ndef f(b): return asked.append(0) or {'env_control': len(asked)}"


def hands_of(sim, name="The policy"):
    return [estimate.hands["env_control"] for estimate in estimates_of(sim, name)]


def answers(policy, days=2):
    sim = drought(policy=policy)
    sim.advance(days)
    return hands_of(sim)


def test_two_files_each_have_their_own_siblings_and_no_folder_is_stored(tmp_path):
    for folder, hands in (("a", 3), ("b", 4)):
        write(f"{folder}/params.py", f"HANDS = {hands}")
        write(f"{folder}/p.py", "from params import HANDS" + ANSWER)
    seats = "--seat", f"Ada={tmp_path}/a/p.py:f", "--seat", f"Bob={tmp_path}/b/p.py:f"
    assert dosadi("run", *SMALL, *seats, "--days", 1, "--save", "r.toml", "--out", "o").code == 0
    sim = Simulation.load("r.toml")
    assert (hands_of(sim, "Ada"), hands_of(sim, "Bob")) == ([3], [4])
    assert list(sim.settings.seats.values()) == ["p.py:f", "b/p.py:f"]
    for path in (Path("r.toml"), *Path("o").iterdir()):
        assert tmp_path.name.encode() not in path.read_bytes()


def test_a_save_that_holds_an_absolute_path_goes_on_unchanged_with_the_same_flag(tmp_path):
    label = f"{tmp_path}/{write('p.py', 'HANDS = 3' + ANSWER)}:f"
    drought(settings={"policy": label}).save("old.toml")
    sim = Simulation.load("old.toml", policy=label)
    sim.advance(1)
    assert (sim.journal, hands_of(sim)) == ([], [3])


@pytest.mark.parametrize("init", [True, False])
@pytest.mark.parametrize(
    "line", ["from .x import HANDS", "from pkg.x import HANDS", "from x import HANDS"]
)
def test_a_file_in_a_package(line, init):
    write("work/pkg/x.py", "HANDS = 5")
    if init:
        write("work/pkg/__init__.py", "")
    assert answers(write("work/pkg/p.py", line + ANSWER) + ":f", 1) == [5]


def test_state_lasts_for_a_run_and_no_longer():
    write("memory.py", COUNTING)
    label = write("p.py", "from memory import f") + ":f"
    sim = drought(policy=label)
    sim.advance(3)
    assert hands_of(sim) == answers(label, 3) == [1, 2, 3]
    replayed = rewound(sim, DAY)
    replayed.advance(3)
    assert hands_of(replayed) == [1, 2, 3, 4]
    branch = rewound(replayed, DAY)
    branch.apply("praise", councillor="Ada")
    branch.advance(1)
    assert hands_of(branch) == [1, 1]
    restarted = Simulation(sim.scenario, sim.minds)
    restarted.advance(1)
    assert hands_of(restarted) == [1]


def test_an_edit_that_leaves_the_size_and_time_alone_is_not_missed():
    params = Path(write("params.py", "HANDS = 3"))
    py_compile.compile(params, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = params.stat()
    params.write_text("HANDS = 4")
    os.utime(params, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert answers(write("p.py", "from params import HANDS" + ANSWER) + ":f", 1) == [4]


CHANCE = """\
import random
import numpy
from sim.policy import Explained

AT_IMPORT = random.random(), numpy.random.rand(), numpy.random.default_rng().random(), hash("a")

def f(briefing):
    drawn = random.random(), numpy.random.rand(), numpy.random.default_rng().random()
    return Explained({}, " ".join(map(str, (*AT_IMPORT, *drawn, briefing.seed))))
"""


def test_chance_follows_the_seed_even_through_a_save():
    def draws(sim, days):
        sim.advance(days)
        return [estimate.reason.split() for estimate in sim.history.estimates]

    label = write("p.py", CHANCE) + ":f"
    sim = drought(policy=label)
    sim.advance(1)
    sim.save("r.toml")
    first, second = draws(sim, 1)
    assert draws(Simulation.load("r.toml", policy=label), 1) == [first, second]
    assert [a == b for a, b in zip(first, second, strict=True)] == [*[True] * 4, *[False] * 3, True]
    (other,) = draws(Simulation.new("drought", seed=8, population=48, policy=label), 1)
    assert [a == b for a, b in zip(first, other, strict=True)] == [*[False] * 3, True, *[False] * 4]
    assert (first[-1], other[-1]) == ("7", "8")


EVERYDAY = """\
import argparse, asyncio, concurrent.futures as futures, multiprocessing, os, sqlite3, sys

parser = argparse.ArgumentParser()
parser.add_argument("--hands", default=4)
HANDS = parser.parse_args().hands
database = sqlite3.connect(":memory:")
threads, loops = futures.ThreadPoolExecutor(), set()
processes = futures.ProcessPoolExecutor(1, multiprocessing.get_context("%s"))

def day_of(briefing):
    return briefing.day

async def f(briefing):
    log.write(f"{briefing.day}{sys.stdin.read()}")
    os.chdir("/")
    os.write(1, b"noise")
    loops.add(asyncio.get_running_loop())
    await asyncio.sleep(0)
    (hands,) = database.execute("select ?", [threads.submit(int, HANDS).result()]).fetchone()
    return {"env_control": hands * len(loops) + processes.submit(day_of, briefing).result()}

if not multiprocessing.parent_process():
    log = open("log", "a")
"""


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_everyday_python_works_and_leaves_nothing_running(start_method):
    before = psutil.Process().children(recursive=True)
    label = write("p.py", EVERYDAY % start_method) + ":f"
    sim = drought(policy=label)
    sim.advance(2)
    started = set(psutil.Process().children(recursive=True)) - set(before)
    sim.save("here.toml")
    sim.minds.close()
    assert hands_of(Simulation.load("here.toml")) == [4, 5]
    assert Path("log").read_text() == "01"
    assert len(started) >= 3
    until(lambda: all(map(has_ended, started)))


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt, at line 5 of p.py"),
        ("raise Odd", "raised Odd: <exception str() failed>, at line 5"),
        ("sys.exit(3)", "raised SystemExit: 3, at line 5"),
        ("input()", "raised EOFError"),
        ("os._exit(3)", "ended its process, with exit code 3"),
        ("os.kill(os.getpid(), 11)", 'p.py", line 5 in f'),
    ],
)
def test_however_the_code_fails_the_run_is_saved(line, told):
    head = "import os, resource, sys; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    odd = "class Odd(Exception): __str__ = None\n"
    write(
        "p.py", f"{head}{odd}def f(briefing):\n    if briefing.day < 1: return {{}}\n    {line}\n"
    )
    result = dosadi("run", *SMALL, "--policy", "p.py:f", "--save", "r.toml")
    assert (result.code, told in result.err) == (1, True), result.err
    assert Simulation.load("r.toml").day == 1


def test_after_a_crash_it_is_asked_again_as_it_has_been_mended():
    sim = drought(policy=write("p.py", "import os\ndef f(briefing): os._exit(1)") + ":f")
    with pytest.raises(MindError):
        sim.advance(1)
    write("p.py", "HANDS = 3" + ANSWER)
    sim.advance(1)
    assert hands_of(rewound(sim, DAY)) == [3]
    assert verify(sim.capture()).matches


def test_after_ctrl_c_in_python_the_run_goes_on_with_the_right_answers():
    write(
        "p.py",
        "import os, time\ndef f(briefing):\n"
        "    if not os.path.exists('asked'):\n"
        f"        open('asked', 'w').close(), os.kill({os.getpid()}, 2), time.sleep(0.2)\n"
        "    return {'env_control': 1 + briefing.day}",
    )
    sim = drought(policy="p.py:f")
    with pytest.raises(KeyboardInterrupt):
        sim.advance(2)
    sim.advance(1.5)
    assert hands_of(sim) == [1, 2]


STUBBORN = """\
import re, signal, subprocess, threading, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
subprocess.Popen(["sleep", "999"])
threading.Thread(target=time.sleep, args=(999,)).start()

def f(briefing):
    open("asked", "w").close()
    return re.match("(a+)+b", "a" * 99)
"""


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_all_that_the_code_has_started_ends_with_the_run(number):
    with headless("--policy", write("p.py", STUBBORN) + ":f", "--save", "r.toml") as process:
        until(Path("asked").exists)
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        process.wait(PATIENCE)
        assert len(started) == 3
        until(lambda: all(map(has_ended, started)))


def test_a_function_that_is_passed_runs_in_the_callers_thread_and_may_be_async():
    threads = []

    async def policy(briefing):
        threads.append(threading.current_thread())
        await asyncio.sleep(0)
        return pandas.Series({"env_control": 3})

    async def as_in_a_notebook():
        return answers(policy)

    assert answers(policy) == [3, 3]
    assert set(threads) == {threading.current_thread()}
    assert asyncio.run(as_in_a_notebook()) == [3, 3]
