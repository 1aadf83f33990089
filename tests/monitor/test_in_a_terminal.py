"""The installed command in a real terminal: the whole journey, and every way for it to end."""

import json
import os
import random
import re
import signal

import pytest

from sim import Simulation
from tests.terminal import DOSADI, Terminal, has_ended

SMALL = (DOSADI, "--seed", "7", "--population", "48")
CTRL_C, CTRL_O, CTRL_S, CTRL_Z = "\x03", "\x0f", "\x13", "\x1a"


def stepped_a_day(terminal):
    """Returns the worker's process."""
    terminal.until("PAUSED")
    terminal.type(">")
    terminal.until("Day 1 00:00")
    return terminal.descendants()[-1]


def autosaved_ticks(tmp_path):
    return [Simulation.load(path).tick for path in tmp_path.glob("saves/runs/*/autosave-*.toml")]


def test_watch_lock_down_save_load_and_quit(tmp_path):
    # A key would stop the run wherever it had got to on this machine, perhaps in a surge.
    with Terminal(*SMALL, "--speed", "max", "--break", "day >= 9") as terminal:
        moment = terminal.until(r"(Day \d+ \d\d:\d\d) +‖ PAUSED")[1]
        terminal.until(r"(?s)Staffing.*Councillors.*Reports · \d+ unread.*Alerts.*Lockdown")
        (worker,) = terminal.descendants()
        terminal.type("l")
        terminal.until("Holding")
        terminal.type(f"{CTRL_S}l\x1b[200~ock\x1b[201~ed\r")
        terminal.until("Saved day")
        terminal.type("slowly")  # Pasted, with no brackets.
        terminal.until("press y by itself")
        terminal.type("n")
        terminal.until(lambda: "Lift the lockdown?" not in terminal.text)
        terminal.type("l")
        terminal.until("Lift the lockdown?")
        terminal.type("y")
        terminal.until("All agents active")
        terminal.type(">")
        terminal.until(lambda: "All agents active" in terminal.text and moment not in terminal.text)
        terminal.type(f"{CTRL_O}locked\r")
        terminal.until(f"(?s){moment}.*Loaded")
        assert "LOCKDOWN ACTIVE" in terminal.text
        terminal.type("2\r")
        terminal.until("base weight")
        terminal.type("q")
        assert terminal.exit_code() == 0
        assert terminal.is_restored()
        assert has_ended(worker)

    watched = Simulation.load(tmp_path / "saves" / "locked.toml")
    headless = Simulation.new(seed=7, population=48)
    headless.advance(ticks=watched.tick)
    headless.apply("lockdown")
    assert headless.digest() == watched.digest()
    logs = "".join(path.read_text() for path in tmp_path.glob("saves/runs/*/task_log.jsonl"))
    assert "lockdown_engaged" in {json.loads(line)["event_type"] for line in logs.splitlines()}


@pytest.mark.parametrize("ending", ["ctrl+c in a field", "SIGTERM", "SIGKILL", "closed terminal"])
def test_however_the_screen_ends_the_worker_saves_and_exits(tmp_path, ending):
    with Terminal(*SMALL, "--paused") as terminal:
        worker = stepped_a_day(terminal)
        if ending == "closed terminal":
            terminal.hang_up()
        elif ending.startswith("SIG"):
            terminal.process.send_signal(getattr(signal, ending))
        else:
            terminal.type(f"{CTRL_S}x{CTRL_C}")
        code = terminal.exit_code()
        terminal.until(lambda: has_ended(worker))
        if ending in ("ctrl+c in a field", "SIGTERM"):
            assert code == 0
            assert terminal.is_restored()
    assert autosaved_ticks(tmp_path) == [120_000]


def test_a_dead_worker_is_told_of_and_the_last_autosave_is_offered():
    with Terminal(*SMALL, "--paused") as terminal:
        worker = stepped_a_day(terminal)
        terminal.type("<")  # A rewind autosaves first.
        terminal.until("Day 0 00:00")
        terminal.type(f"{CTRL_S}later\r")
        terminal.until("Saved day 0")
        worker.kill()
        terminal.until("(?s)killed by signal 9.*autosave")
        terminal.type("l")
        terminal.until("as it reopens")
        terminal.type("\r")
        terminal.until("(?s)Day . 00:00.*LOCKDOWN ACTIVE")
        terminal.type(".")
        terminal.until("Day 1 01:00")
        terminal.descendants()[-1].kill()
        terminal.until("has stopped")
        terminal.type("n")
        assert terminal.exit_code() == 1
        assert terminal.is_restored()


def test_a_worker_that_dies_as_the_run_is_quit_leaves_the_next_quit_working():
    with Terminal(*SMALL, "--paused") as terminal:
        worker = stepped_a_day(terminal)
        terminal.type("<")  # A rewind autosaves first.
        terminal.until("Day 0 00:00")
        worker.suspend()
        terminal.type("q")
        terminal.until("Saving…")
        worker.kill()
        terminal.until("(?s)killed by signal 9.*autosave")
        terminal.type("\r")
        terminal.until("Reopened at")
        terminal.type("q")
        assert terminal.exit_code() == 0


def test_no_bytes_from_the_terminal_end_the_screen():
    rng = random.Random(1)
    parts = [b"\xfc", b"\xe2\x82", b"\x1b[48;30;100;0;0t", b"\x1b[<35;5;5M", b"\x1b[<0;", b"\x00"]
    parts += [
        b"\x1b[1:2;3u",
        b"\x1bP1$r2 q\x1b\\",
        b"\x1b[99999999u",
        b"\x1b[<0;9999;9999M",
        b"\xff",
    ]
    with Terminal(*SMALL, "--paused") as terminal:
        terminal.until("PAUSED")
        os.write(terminal.master, b"".join(rng.choices(parts, k=300)))
        terminal.type(f"\x1b[200~{'quit ' * 20_000}\x1b[201~L")
        terminal.until("LOCKDOWN ACTIVE")
        terminal.type("q")
        assert terminal.exit_code() == 0


def test_a_terminal_that_is_not_utf_8_gets_frames_in_ascii():
    with Terminal(*SMALL, "--paused", PYTHONIOENCODING="latin-1") as terminal:
        terminal.until(r"(?s)\+= 1 Staffing.*\+- 5 Lockdown.*Quit")
        assert terminal.text.count("?") == 1  # The key for help.


def test_ctrl_l_paints_over_another_jobs_output_and_an_empty_no_color_is_unset():
    with Terminal(*SMALL, "--paused", NO_COLOR="", COLORTERM="truecolor") as terminal:
        terminal.until("(?s)Staffing.*Quit")
        terminal.screen.reset()  # As if another job had cleared it.
        terminal.type("\x0c")
        terminal.until("(?s)1 Staffing.*5 Lockdown.*Quit")
        colours = re.findall(rb"38;2;(\d+);(\d+);(\d+)", terminal.output)
        assert any(len(set(colour)) > 1 for colour in colours)


def test_with_standard_error_redirected_it_says_so():
    with Terminal("sh", "-c", f"{DOSADI} 2>&1 >/dev/tty | cat") as terminal:
        terminal.until("needs a terminal on stderr too")


def test_quitting_asks_when_the_run_cannot_be_saved(tmp_path):
    (tmp_path / "saves").touch()
    with Terminal(*SMALL, "--paused") as terminal:
        stepped_a_day(terminal)
        terminal.type("q")
        terminal.until("Quit anyway")
        terminal.type(f"n{CTRL_S}{tmp_path}/kept\r")
        terminal.until("Saved day 1")
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert Simulation.load(tmp_path / "kept.toml").day == 1


def test_a_linux_console_in_the_c_locale_resized_suspended_and_brought_back():
    shell = ("bash", "--norc", "--noprofile", "-i")
    with Terminal(*shell, TERM="linux", LC_ALL="C", COLORTERM="", HISTFILE=os.devnull) as terminal:
        terminal.type(" ".join(SMALL) + " --paused\n")
        stepped_a_day(terminal)
        terminal.type("R")
        terminal.until("Cancel")
        terminal.text.encode("cp437")  # Raises for a glyph that the console's font lacks.
        terminal.type("n" + CTRL_Z)
        terminal.until("Stopped")
        terminal.resize(60, 20)
        terminal.type("fg\n")
        terminal.until(r"╔═ 1 Staffing[^\n]*═╗\n")
        terminal.type(".")
        terminal.until("Day 1 01:00")
        terminal.type("q")
        terminal.until(lambda: b"dosadi resume" in terminal.output)


@pytest.mark.parametrize(
    ("flags", "told"),
    [(["--theme", "lihgt"], b"Did you mean 'light'"), (["cut.toml"], b"cut.toml")],
)
def test_bad_input_ends_before_the_screen_is_taken(tmp_path, monkeypatch, flags, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut.toml").write_text("format = 1\n[session]\nseed =")
    with Terminal(DOSADI, *flags) as terminal:
        assert terminal.exit_code() == 2
        assert told in terminal.output
        assert b"Traceback" not in terminal.output
        assert b"\x1b[?1049h" not in terminal.output
