"""A confirmed lockdown or quarantine stays on until somebody lifts it."""

import asyncio
import contextlib
import json
import math
import shutil
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from dosadi_tui.cli.resume import newest_save
from dosadi_tui.client import runs
from dosadi_tui.protocol import registry, wire
from dosadi_tui.protocol.clock import GoTo, Rewind, Step
from dosadi_tui.protocol.commands import Give, ListFields
from dosadi_tui.protocol.lifecycle import Hello, Intervene, version
from dosadi_tui.protocol.saves import ListSaves, Load, Restart, Save
from dosadi_tui.protocol.watching import NextFrame, Reveal
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers import HANDLERS
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.session import Session
from sim import Simulation
from sim.breakpoints import Breakpoint
from sim.colony.work_types import WorkType
from sim.commands import Entry, Lockdown, Praise, Quarantine, Shock
from sim.core.errors import DosadiError, WouldLiftError
from sim.lab.export import Export, repeatable
from sim.live.headless_run import HeadlessRun
from sim.live.latch import Throw, read_latch, set_latch
from sim.live.live_run import LiveRun
from sim.live.naming import remove_saves, rename_save
from sim.live.recovery import recover_run
from sim.storage.start import StartOptions
from sim.supervision.state import Intervention
from tests.lab.support import dosadi
from tests.runs import DAY, HOUR, calm
from tests.supervision.support import until
from tests.worker.support import ask, journal, served, settle, told

WATER = "water_handling"
LOCK = Intervention("lockdown", on=True)
SCRIPTED = f"""
seed = 7
model = 2
colony.population = 24
timeline = [
    {{ tick = {2 * HOUR}, do = "lockdown" }},
    {{ tick = {3 * HOUR}, do = "quarantine", work_type = "{WATER}" }},
    {{ tick = {4 * HOUR}, do = "lockdown", on = false }},
    {{ tick = {6 * HOUR}, do = "quarantine", work_type = "{WATER}", on = false }},
]
"""


def stopped(sim):
    """Read from the world itself, and not from the journal."""
    water = sim.world.colony.departments[WorkType(WATER)]
    return {name for name, on in (("all", sim.world.lockdown), (WATER, water.quarantined)) if on}


def switch(name, on):
    return Give(Lockdown(on)) if name == "all" else Give(Quarantine(name, on))


def client_of(source, saves):
    run = LiveRun.open(StartOptions(str(source), saves=saves))
    return Client(Session(run, Pacer(math.inf, paused=True)), Hello(version(), "noor"))


def die(run):
    """What a kill leaves: no last autosave, and no lock on the folder."""
    run.writer.collect(block=True)
    run.folder.close()


def resumed(saves):
    return newest_save([saves])[1].path


def go(client, request):
    ask(client, request)
    settle(client).session.catch_up()


@pytest.fixture
def scripted(tmp_path):
    (tmp_path / "scripted.toml").write_text(SCRIPTED)
    return tmp_path / "scripted.toml"


class OnUntilLifted(RuleBasedStateMachine):
    """The model is `thrown`: what was confirmed on, and has not been lifted with consent."""

    switches = st.sampled_from(["all", "all", WATER])

    def __init__(self):
        super().__init__()
        self.saves = Path(tempfile.mkdtemp())
        (self.saves / "scripted.toml").write_text(SCRIPTED)
        self.client = client_of(self.saves / "scripted.toml", self.saves)
        self.thrown, self.sources = set(), ["scripted"]

    @rule(name=switches, then_crash=st.booleans())
    def lock(self, name, then_crash):
        ask(self.client, switch(name, True))
        self.thrown.add(name)
        if then_crash:
            self.crash_and_lose_nothing()

    @rule(then_crash=st.booleans())
    def lock_while_it_is_busy(self, then_crash):
        set_latch(self.client.run.latch, Throw())
        self.thrown.add("all")
        self.crash() if then_crash else self.client.session.work()

    @rule(name=switches, then_crash=st.booleans())
    def lift(self, name, then_crash):
        ask(self.client, switch(name, False))
        self.thrown.discard(name)
        if then_crash:
            self.crash_and_lose_nothing()
        assert name not in stopped(self.client.sim)

    @rule(hours=st.integers(1, 4))
    def play(self, hours):
        go(self.client, Step(hours * HOUR))

    @rule()
    def branch(self):
        ask(self.client, Give(Shock(WATER, 1.1, 1)))

    @precondition(lambda self: self.client.sim.frontier)
    @rule(share=st.sampled_from([0, 0.3, 0.6, 1]), agree=st.booleans())
    def rewind(self, share, agree):
        self.replace(Rewind(int(share * self.client.sim.frontier)), agree)

    @rule()
    def save(self):
        self.sources.append(f"save-{len(self.sources)}")
        ask(self.client, Save(self.sources[-1]))
        ask(self.client, ListSaves())

    @rule(back=st.integers(0, 3), agree=st.booleans())
    def load(self, back, agree):
        self.replace(Load(self.sources[-1 - back % len(self.sources)]), agree)

    @rule(agree=st.booleans())
    def restart(self, agree):
        self.replace(Restart(), agree)

    @rule()
    def crash(self):
        die(self.client.run)
        self.client = client_of(resumed(self.saves), self.saves)

    def crash_and_lose_nothing(self):
        before = self.client.sim
        self.crash()
        assert (self.client.sim.digest(), self.client.sim.journal) == (
            before.digest(),
            before.journal,
        )

    def replace(self, request, agree):
        before = self.client.sim
        try:
            go(self.client, request)
        except WouldLiftError:
            assert (self.client.sim, bool(stopped(before))) == (before, True)
            if agree:
                go(self.client, request.confirm())
                self.thrown.clear()
        else:
            assert stopped(before) <= stopped(self.client.sim)

    @invariant()
    def it_is_on(self):
        assert self.thrown <= stopped(self.client.sim)

    def teardown(self):
        sim = self.client.sim
        die(self.client.run)
        shutil.rmtree(self.saves)
        exported = Simulation(repeatable(sim.capture()))
        exported.advance(ticks=sim.tick)
        assert exported.digest() == sim.digest()


TestOnUntilLifted = OnUntilLifted.TestCase
TestOnUntilLifted.settings = settings(max_examples=6, stateful_step_count=16)


@pytest.mark.parametrize("name", ["all", WATER])
def test_thrown_again_it_outlasts_an_old_lift_and_else_a_replay_tells_of_that(client, name):
    for request in (switch(name, True), Step(2 * HOUR), switch(name, False), Step(HOUR)):
        go(client, request)
    go(client, Rewind(HOUR))
    with pytest.raises(WouldLiftError):
        ask(client, GoTo(3 * HOUR))
    go(client, Step(2 * HOUR))
    assert (stopped(client.sim), "operator lifted the" in told(client)) == (set(), True)
    go(client, Rewind(HOUR))
    for request in (switch(name, True), Step(DAY)):
        go(client, request)
    assert stopped(client.sim) == {name}


def test_a_lift_with_nothing_on_starts_no_branch(open_client):
    client = open_client(days=1)
    for request in (Rewind(HOUR), Give(Lockdown(False)), Give(Quarantine(WATER, False))):
        go(client, request)
    assert (client.sim.frontier, journal(client)) == (DAY, [])


def test_the_timeline_lifts_only_its_own_and_those_of_older_journals(scripted):
    alone, older, breakpoint_ = (Simulation.new(scripted) for _ in range(3))
    older.follow([Entry(HOUR, Lockdown(True), "operator")], 0)
    breakpoint_.advance(1, until=[Breakpoint("lockdown", lockdown=True)])
    for sim in (alone, older, breakpoint_):
        sim.advance(ticks=7 * HOUR)
    assert [stopped(sim) for sim in (alone, older, breakpoint_)] == [set(), set(), {"all"}]


def test_a_lockdown_thrown_after_a_request_was_made_outlasts_it(client):
    go(client, Step(HOUR))
    lift, agreed = Give(Lockdown(False)), [Restart().confirm(), Rewind(0).confirm()]
    ask(client, Give(Lockdown(True)))
    with pytest.raises(DosadiError, match="since you asked"):
        ask(client, lift)
    for request in agreed:
        with pytest.raises(WouldLiftError, match="would lift the lockdown"):
            ask(client, request)
    ask(client, Rewind(0).confirm())
    go(client, Give(Lockdown(True)))
    assert (client.sim.tick, stopped(client.sim)) == (HOUR, {"all"})


@pytest.mark.parametrize("order", [1, -1])
def test_a_throw_that_comes_both_as_a_request_and_by_the_latch_counts_once(client, order):
    lock, latch = Give(Lockdown(True)), client.run.latch
    ways = [lambda: ask(client, lock), lambda: set_latch(latch, Throw(made=lock.made))]
    for way in ways[::order]:
        way()
        client.session.work()
        ask(client, Give(Lockdown(False)))
    assert (journal(client), read_latch(latch)) == (["lockdown on", "lockdown off"], None)


def test_every_screen_is_told_when_a_restart_lifts_it(client):
    other = Client(client.session, Hello(version(), "ilse"))
    ask(other, Give(Lockdown(True)))
    go(client, Restart().confirm())
    assert "operator has gone to day 0 00:00, and so lifted the lockdown." in told(other)


def test_thrown_again_in_a_replay_it_outlasts_a_kill(client):
    for request in (Step(HOUR), Give(Lockdown(True)), Step(HOUR), Rewind(0).confirm()):
        go(client, request)
    client.run.autosave()
    for request in (Step(HOUR), Give(Lockdown(True))):
        go(client, request)
    client.run.writer.collect(block=True)
    client.run.folder.close()
    assert Simulation.load(resumed(client.run.saves)).world.lockdown


def test_resume_leaves_a_live_runs_latch_alone(client):
    go(client, Restart())
    set_latch(client.run.latch, Throw())
    newest_save([client.run.saves])
    client.session.work()
    assert stopped(client.sim) == {"all"}


@pytest.mark.parametrize("way", ["by name", "load", "manager", "list", "run"])
@pytest.mark.parametrize("latched", [False, True])
def test_a_killed_run_is_locked_however_it_is_opened_and_whatever_was_saved_since(
    client, scripted, way, latched
):
    saves = client.run.saves
    go(client, Step(HOUR))
    client.run.autosave()
    set_latch(client.run.latch, Throw(hours=6)) if latched else ask(client, switch("all", True))
    die(client.run)
    last, other = str(client.run.last_autosave), client_of(scripted, saves)
    go(other, Save("later"))
    if way == "by name":
        assert client_of(last, saves).sim.world.lockdown
    elif way == "load":
        go(other, Load(last))
        assert other.sim.world.lockdown
    elif way == "manager":
        assert any(row.lockdown for row in ask(other, ListSaves()))
    elif way == "list":
        assert any(row["lockdown"] for row in dosadi("saves", "--saves", saves, "--json").json)
    else:
        dosadi("run", last, "--days", 0.1, "--save", saves / "on.toml")
        assert Simulation.load(saves / "on.toml").world.lockdown


def test_the_journal_makes_up_for_a_damaged_autosave(client):
    for request in (Step(HOUR), Give(Lockdown(True))):
        go(client, request)
        client.run.autosave()
    die(client.run)
    (last := client.run.last_autosave).write_text(last.read_text()[:-200])
    assert Simulation.load(resumed(client.run.saves)).world.lockdown


def test_the_journal_does_not_bring_back_a_run_that_was_put_in_the_trash(client):
    saves = client.run.saves
    ask(client, Give(Lockdown(True)))
    die(client.run)
    remove_saves(saves, [str(resumed(saves))])
    assert newest_save([saves])[1] is None


def test_thrown_again_on_an_old_save_it_is_what_resume_opens(client):
    for request in (Give(Lockdown(True)), Save("old"), Give(Lockdown(False)), Load("old")):
        go(client, request)
    ask(client, Give(Lockdown(True)))
    client.session.close()
    assert Simulation.load(resumed(client.run.saves)).world.lockdown


@pytest.mark.parametrize("killed", [False, True])
def test_a_resumed_run_has_the_name_of_its_save_even_if_that_was_renamed(client, killed):
    saves = client.run.saves
    for request in (Save("mine"), Step(HOUR), Give(Lockdown(True))):
        go(client, request)
    die(client.run) if killed else client.session.close()
    rename_save(saves, "mine", "ours")
    again = client_of(resumed(saves), saves)
    assert (again.run.named.name, again.run.unsaved) == ("ours", True)
    assert ask(again, Save("ours"))


@pytest.mark.parametrize("since", [None, Give(Lockdown(True)), Reveal(True), Step(HOUR)])
def test_a_resumed_run_is_unsaved_only_if_it_changed_after_its_save(client, since):
    for request in filter(None, (Step(HOUR), Save("mine"), since)):
        go(client, request)
    client.run.autosave()
    client.session.close()
    again = client_of(resumed(client.run.saves), client.run.saves)
    assert again.run.kept_in.name.startswith("autosave")
    assert (again.run.named.name, again.run.unsaved) == ("mine", since is not None)


def test_a_built_in_overseer_is_still_seated_after_a_kill(tmp_path):
    die(LiveRun(Simulation.new("shift", seed=7, population=24, overseer="careful"), tmp_path))
    assert client_of(resumed(tmp_path), tmp_path).sim.overseer == "careful"


def test_a_kill_loses_no_answer_and_a_line_cut_short_loses_nothing_before_it(tmp_path):
    sim = Simulation.new(seed=7, population=24, policy=lambda briefing: {WATER: 3})
    run = LiveRun(sim, tmp_path)
    for command in (Praise("Ada"), Lockdown(True)):
        sim.advance(2)
        run.apply(command)
    die(run)
    with (run.folder.path / "journal.jsonl").open("a") as file:
        file.write('{"at": "20')
    assert sim.answers.recorded
    assert Simulation.load(recover_run(run.folder.path)).digest() == sim.digest()


@pytest.mark.parametrize("killed", [True, False])
def test_a_headless_run_keeps_its_commands_only_in_case_of_a_kill(tmp_path, killed):
    run = HeadlessRun(calm(24), tmp_path, DAY, [])
    run.advance(HOUR, 60)
    run.apply(Lockdown(True))
    if killed:
        die(run)
        assert Simulation.load(resumed(tmp_path)).digest() == run.sim.digest()
    else:
        run.close()
        assert not list(tmp_path.iterdir())


def test_an_export_holds_a_lockdown_thrown_while_it_caught_up(tmp_path):
    sim = calm(24)
    sim.advance(1)
    export = Export(sim.capture(), tmp_path)
    sim.apply(Lockdown(True))
    assert export.catch_up(60)
    with export.following(sim):
        sim.advance(1)
    export.finish()
    assert (tmp_path / "task_log.jsonl").read_text().count("lockdown_engaged") == 1


def test_with_no_disk_it_acts_says_so_and_is_recorded_later(client):
    folder = client.run.folder.path
    shutil.rmtree(folder)
    folder.touch()
    status = ask(client, Intervene(LOCK))
    assert status.lockdown.on
    assert "would not outlast a crash" in status.unrecorded
    assert "would not outlast a crash" in told(client)
    folder.unlink()
    until(lambda: client.session.work() and not client.run.folder.unrecorded)
    (line,) = map(json.loads, (folder / "task_log.jsonl").read_text().splitlines())
    assert (line["event_type"], line["by"]) == ("lockdown_engaged", "operator")
    assert Simulation.load(recover_run(folder)).world.lockdown


def test_it_is_confirmed_during_a_load_and_holds_in_the_loaded_run(client, monkeypatch):
    loading, confirmed, load = threading.Event(), threading.Event(), HANDLERS[Load]

    def slow_load(client, request):
        loading.set()
        confirmed.wait(60)
        return load(client, request)

    async def lock_meanwhile(owner):
        loaded = asyncio.ensure_future(owner.call(Load("drought")))
        await asyncio.to_thread(loading.wait, 60)
        row = await owner.call(Give(Lockdown(True)))
        assert (row.active, loaded.done(), client.sim.world.lockdown) == (True, False, False)
        confirmed.set()
        await loaded
        return await owner.call(NextFrame())

    monkeypatch.setitem(HANDLERS, Load, slow_load)
    with served(client.session) as owner:
        frame = asyncio.run(lock_meanwhile(owner))
    assert (frame.name, frame.tick, frame.lockdown.active) == ("drought", 0, True)
    assert journal(client) == ["lockdown on"]


def test_idle_and_flooding_connections_make_room_and_a_screen_keeps_its_own(client):
    with served(client.session), contextlib.ExitStack() as stack:
        entry = runs.find_run(None)
        screen = stack.enter_context(contextlib.closing(runs.join(entry)[0]))
        screen.ask(NextFrame())
        for _ in range(110):
            stack.callback(runs.join(entry)[0].close)
        flood = stack.enter_context(registry.connect(registry.folder(), entry.name, 60))
        flood.sendall(wire.pack_call(1, ListFields()) * 3000)
        newcomer = stack.enter_context(contextlib.closing(runs.join(entry)[0]))
        assert newcomer.ask(Intervene(LOCK)).lockdown.on
        assert screen.ask(NextFrame()).lockdown.active


def test_a_terminal_with_other_variables_finds_and_locks_it(client, monkeypatch):
    with served(client.session), tempfile.TemporaryDirectory(dir="/tmp") as elsewhere:
        monkeypatch.setenv("XDG_RUNTIME_DIR", elsewhere)
        monkeypatch.delenv("DOSADI_SAVES")
        assert runs.intervene(runs.find_run("founding-7"), LOCK, print).on
        until(lambda: client.sim.world.lockdown)


def test_it_is_found_after_the_runtime_folder_is_removed(client):
    runtime, stand_in = registry.folder().parent, None
    try:
        with served(client.session):
            shutil.rmtree(runtime)
            stand_in = registry.folder()
            (entry,) = until(registry.live_runs)
            assert runs.intervene(entry, LOCK, print).on
            until(lambda: client.sim.world.lockdown)
    finally:
        shutil.rmtree(stand_in, ignore_errors=True)


def test_a_halt_that_is_thrown_again_outlasts_an_older_resumption(client):
    who = next(iter(client.sim.view.councillors))
    ask(client, Intervene(Intervention("halt", target=who)))
    stale = Intervene(Intervention("resume", target=who))
    ask(client, Intervene(Intervention("halt", target=who)))
    with pytest.raises(DosadiError, match="since you asked"):
        ask(client, stale)
    assert not ask(client, Intervene(Intervention("resume", target=who))).halted
