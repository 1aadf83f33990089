"""While the user's code is slow, hangs or fails, everything but the clock goes on."""

import re
import signal
import threading
from pathlib import Path

import pytest

from sim import Simulation
from sim.live.replay import verify
from tests.cli.live import SMALL, headless, in_an_empty_folder  # noqa: F401
from tests.lab.support import dosadi
from tests.minds.support import ERRATIC, drought, reply, write
from tests.openai_server import Reply
from tests.runs import DAY, HOUR
from tests.supervision.support import PATIENCE, until
from tests.terminal import DOSADI, Terminal, has_ended

HANGING = """\
import re

def policy(briefing):
    if briefing.day == 1:
        open("hanging", "w").close()
        re.match('(a+)+b', 'a' * 99)  # in C, with the interpreter's lock
    return {}
"""
FAILING = "def policy(briefing):\n    return {'env_control': 9 / (2 - briefing.day)}\n"


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def test_with_patience_it_stops_short_and_later_takes_the_one_answer(gate):
    asked = []

    def slow(briefing):
        asked.append(briefing.day)
        return gate.wait() and {}

    sim = drought(seats={"Ada": slow})
    for _ in range(3):
        sim.advance(1, patience=0.01)
    assert (sim.tick, sim.answers.waiting.whom) == (6 * HOUR, f"Ada ({__name__}:slow)")
    sim.save("waiting.toml")
    gate.set()
    sim.advance(ticks=DAY - sim.tick)
    assert (asked, sim.answers.waiting) == ([0], None)

    loaded = Simulation.load("waiting.toml", seats={"Ada": slow})
    loaded.advance(ticks=DAY - loaded.tick)
    assert loaded.digest() == sim.digest()


def test_a_lockdown_gives_the_question_up_and_its_late_answer_is_not_used(gate):
    sim = drought(policy=lambda briefing: gate.wait() and {"env_control": 1 + briefing.day})
    sim.advance(1, patience=0)
    sim.apply("lockdown")
    sim.advance(0.5, patience=0)
    assert (sim.tick, sim.answers.waiting) == (18 * HOUR, None)
    gate.set()
    sim.apply("lockdown", on=False)
    sim.advance(1)
    assert [estimate.hands["env_control"] for estimate in sim.history.estimates] == [2]
    assert verify(sim.capture()).matches


def test_what_the_code_prints_does_not_spoil_the_json():
    label = write("mine.py", ERRATIC + "\nprint('loaded')") + ":policy"
    result = dosadi("run", *SMALL, "--days", 2, "--policy", label, "--json")
    assert (result.json["day"], result.err.split()) == (2, ["loaded", "thinking", "thinking"])


def test_an_exception_shows_the_users_frames_alone_and_the_saved_run_goes_on_once_it_is_mended():
    result = dosadi("run", *SMALL, "--policy", write("mine.py", FAILING) + ":policy")
    assert (result.code, result.out) == (1, "")
    assert re.findall(r'File ".*/(.*)", line (\d)', result.err) == [("mine.py", "2")]
    save = re.search(r"raised ZeroDivisionError.* Saved as (.*)\.$", result.err)[1]
    write("mine.py", "policy = lambda briefing: {}")
    assert dosadi("run", save, "--days", 2, "--policy", "mine.py:policy", "--json").json["day"] == 4


def test_code_that_fails_at_once_leaves_no_save():
    result = dosadi("run", *SMALL, "--policy", write("mine.py", "f = lambda seen: 1 / 0") + ":f")
    assert (result.code, "Saved" in result.err, list(Path().rglob("*.toml"))) == (1, False, [])


def test_a_run_says_that_its_save_had_an_overseer():
    label = write("mine.py", "f = lambda seen: [{'do': 'lockdown', 'hours': 1}]") + ":f"
    dosadi("run", *SMALL, "--days", 1, "--overseer", label, "--save", "r.toml")
    again = "run", "r.toml", "--days", 1
    assert "oversees this run no longer. Give --overseer." in dosadi(*again).err
    assert dosadi(*again, "--overseer", label).err == ""


def test_a_wrong_key_is_one_line_and_a_save(serve):
    serve(reply(), Reply("No", status=401))
    result = dosadi("run", *SMALL, "--seat", "Ada=llm:small", "--save", "run.toml")
    (line,) = result.err.splitlines()
    assert line.endswith("OPENAI_API_KEY. Saved as run.toml. Language models: 2 calls, 15 tokens.")
    assert (result.code, Simulation.load("run.toml").day) == (1, 1)


def test_ctrl_c_ends_a_run_that_hangs():
    with headless("--policy", write("mine.py", HANGING) + ":policy", "--save", "r.toml") as process:
        until(Path("hanging").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert Simulation.load("r.toml").tick == DAY + 6 * HOUR


def test_a_run_that_hangs_can_be_locked_down_from_outside():
    flags = "--policy", write("mine.py", HANGING) + ":policy", "--days", "3", "--save", "r.toml"
    with headless(*flags) as process:
        until(Path("hanging").exists)
        (run,) = dosadi("ps", "--json").json
        assert dosadi("lockdown", "on", run["name"]).code == 0
        assert process.wait(PATIENCE) == 0
    assert Simulation.load("r.toml").world.lockdown


@pytest.mark.parametrize(
    ("flag", "whom"),
    [("--seat=Ada=mine.py:policy", "Ada"), ("--overseer=mine.py:warden", "the overseer")],
)
def test_the_monitor_says_whom_it_waits_for_and_still_saves_locks_and_quits(flag, whom):
    write("mine.py", f"{HANGING}\nwarden = lambda seen: policy(seen) if seen.day else []")
    with Terminal(DOSADI, *SMALL, "--speed", "max", flag) as terminal:
        terminal.until(rf"Waiting for {whom} \(mine.py:")
        processes = terminal.descendants()
        terminal.type("\x13")
        terminal.until("Name")
        terminal.type("\r")
        terminal.until("Saved day 1")
        terminal.type("l")
        terminal.until("LOCKDOWN ACTIVE")
        terminal.until("Everything is halted" if whom == "Ada" else "Waiting for the overseer")
        terminal.type("q")
        assert terminal.exit_code() == 0
        until(lambda: all(map(has_ended, processes)))


def test_an_exception_pauses_the_monitor_and_shows_the_frames():
    label = write("mine.py", FAILING) + ":policy"
    with Terminal(DOSADI, *SMALL, "--speed", "max", "--policy", label) as terminal:
        terminal.until(r"9 / \(2 - briefing.day\)")
        terminal.type("q")
        terminal.until("(?s)PAUSED.*✕ mine.py:policy raised ZeroDivisionError")
        assert "paused, your code failed" in dosadi("ps").out
        until(lambda: list(Path("s").rglob("autosave*.toml")))


def test_start_shows_the_frames_of_a_file_that_cannot_be_loaded():
    result = dosadi("start", *SMALL, "--policy", write("mine.py", "SLACK = 1 / 0") + ":policy")
    assert (result.code, "SLACK = 1 / 0" in result.err) == (1, True)


def test_ctrl_c_ends_a_monitor_whose_file_never_finishes_loading():
    label = write("mine.py", "import time\nopen('hanging', 'w').close()\ntime.sleep(999)") + ":f"
    with Terminal(DOSADI, *SMALL, "--policy", label) as terminal:
        until(Path("hanging").exists)
        processes = terminal.descendants()
        terminal.type("\x03")
        assert terminal.exit_code() == 130
        until(lambda: all(map(has_ended, processes)))
