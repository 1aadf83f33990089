import json

import pytest

from benchmarks import kills
from sim import InputError, Simulation
from sim.breakpoints import Breakpoint
from sim.commands import Fire, Lockdown, Praise, Set
from sim.council import Graveyard
from sim.live.compare import compare
from sim.live.live_run import LiveRun
from sim.live.naming import SaveExistsError
from sim.live.run_folder import last_autosave
from sim.storage.folders import newest_first, path_for, saves_folder
from sim.storage.start import StartOptions
from tests.runs import DAY, calm


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def live(tmp_path, clock):
    run = LiveRun(calm(shocks__enabled=True), tmp_path, clock)
    yield run
    run.close()


def run_to(live, day):
    while live.sim.tick < day * DAY:
        live.advance(day * DAY, 0.001)


def rewind(live, day):
    live.begin_rewind(day * DAY)
    while live.rewind:
        live.continue_rewind(0.001)


def settle(live):
    live.writer.collect(block=True)  # A checkpoint that is under way would put an autosave off.
    live.do_upkeep()
    live.writer.collect(block=True)
    return live.take_notices()


def autosaved_days(folder):
    return sorted(Simulation.load(path).day for path in folder.glob("autosave-*.toml"))


def log_of(folder):
    return [json.loads(line) for line in (folder / "task_log.jsonl").read_text().splitlines()]


def test_a_watched_run_is_the_headless_run(live):
    run_to(live, 12)
    headless = calm(shocks__enabled=True)
    headless.advance(12)
    assert live.sim.digest() == headless.digest()
    assert len(log_of(live.folder.path)) == sum(headless.summary()["events"].values()) > 0


def test_it_autosaves_every_30_seconds_and_keeps_three(live, clock):
    for day in range(1, 11):
        run_to(live, day)
        clock.now += 15
        settle(live)
    assert autosaved_days(live.folder.path) == [6, 8, 10]
    assert Simulation.load(last_autosave(live.folder.path)).day == 10


def test_a_run_that_has_not_changed_is_not_saved_again(live, clock):
    run_to(live, 1)
    for _ in range(3):
        clock.now += 30
        settle(live)
    assert autosaved_days(live.folder.path) == [1]


@pytest.mark.parametrize(
    "replace",
    [
        LiveRun.close,
        LiveRun.restart,
        lambda live: rewind(live, 1),
        lambda live: live.load(StartOptions("arena", population=24)),
    ],
)
def test_it_autosaves_before_the_run_is_replaced(live, replace):
    run_to(live, 3)
    folder = live.folder.path
    replace(live)
    live.writer.collect(block=True)
    assert autosaved_days(folder) == [3]


def test_a_bad_load_leaves_the_run_untouched(live, tmp_path):
    run_to(live, 2)
    (tmp_path / "bad.toml").write_text("format = 1\n[session")
    before = live.sim, live.generation, live.folder
    with pytest.raises(InputError, match="damaged"):
        live.load(StartOptions("bad"))
    assert (live.sim, live.generation, live.folder) == before


def test_overwriting_must_be_asked_for(live):
    live.save("first")
    settle(live)
    run_to(live, 1)
    live.save("second")  # Only the run's latest name is taken again unasked.
    settle(live)
    with pytest.raises(SaveExistsError):
        live.save("first.toml")
    live.save("first", overwrite=True)
    live.load(StartOptions("FIRST"))
    assert live.sim.day == 1


@pytest.mark.parametrize(
    "name", ["", " ", "../up", "/etc/x", "a/b", "a\\b", "..", ".toml", "a\nb", "a\0b", "x" * 300]
)
def test_a_save_s_name_cannot_lead_outside_the_folder(tmp_path, name):
    with pytest.raises(InputError):
        path_for(tmp_path, name)


def test_an_unwritable_folder_gives_a_message_and_the_run_goes_on(tmp_path, clock):
    (tmp_path / "file").touch()
    live = LiveRun(calm(shocks__enabled=True), tmp_path / "file" / "saves", clock)
    notices = []
    for day in range(4, 13, 4):
        run_to(live, day)
        clock.now += 30
        notices += settle(live)
    with pytest.raises(InputError, match="file is not a folder"):
        live.save("named")
    live.close()
    assert live.sim.day == 12
    assert all(notice.severity == "error" for notice in notices)
    assert sum("Autosave failed" in notice.text for notice in notices) == 1


def test_a_branch_has_its_own_log_and_the_old_future_stays_loadable(live):
    run_to(live, 10)
    live.apply(Praise("Ada"))
    run_to(live, 12)
    old_folder, old_digest = live.folder.path, live.sim.digest()
    old_log = log_of(old_folder)
    rewind(live, 6)
    run_to(live, 8)
    rewind(live, 7)
    live.apply(Lockdown(True), by="Noor")
    run_to(live, 9)
    settle(live)
    assert log_of(old_folder) == old_log
    first = log_of(live.folder.path)[0]
    assert (first["event_type"], first["by"]) == ("lockdown_engaged", "Noor")
    assert Simulation.load(old_folder / "abandoned-future.toml").digest() == old_digest
    assert compare(Simulation(live.abandoned.capture), live.sim).parts_at == 7 * DAY
    rewind(live, 8)
    assert live.sim.world.lockdown  # no checkpoint of the old future is left


def test_a_branch_of_a_run_saved_mid_replay_abandons_its_whole_future(live):
    run_to(live, 4)
    live.apply(Praise("Ada"))
    run_to(live, 6)
    digest = live.sim.digest()
    rewind(live, 2)
    live.save("past")
    live.load(StartOptions("past"))
    live.apply(Fire("Bob"))
    settle(live)
    live.abandoned.wait()
    assert live.abandoned.capture.digest == Simulation.load(live.abandoned.path).digest() == digest


def test_replaying_past_a_breakpoint_s_lockdown_starts_no_branch(live):
    live.sim.breakpoints.append(Breakpoint("day >= 3", lockdown=True))
    assert live.advance(9 * DAY, 60)
    live.apply(Lockdown(False))
    run_to(live, 5)
    digest = live.sim.digest()
    rewind(live, 1)
    run_to(live, 5)
    assert (live.abandoned, live.sim.digest()) == (None, digest)


def test_a_cancelled_rewind_changes_nothing(live):
    run_to(live, 5)
    settle(live)
    live.checkpoints.kept.clear()
    before = live.sim
    live.begin_rewind(4 * DAY)
    live.continue_rewind(0)
    assert 0 < live.rewind.progress < 1
    live.cancel_rewind()
    assert (live.sim, live.sim.day) == (before, 5)


def test_a_loaded_save_rewinds_to_before_it_was_saved(live):
    run_to(live, 2)
    digest = live.sim.digest()
    run_to(live, 5)
    live.save("later")
    live.load(StartOptions("later"))
    rewind(live, 2)
    assert live.sim.digest() == digest


def test_restart_keeps_the_seed_and_takes_the_present_settings(live):
    run_to(live, 2)
    live.apply(Set("happiness.events.praise", 1))
    live.restart()
    assert (live.sim.tick, live.sim.seed, live.sim.journal) == (0, 1, [])
    assert live.sim.scenario.settings.happiness.events.praise == 1


def test_the_graveyard_file_survives_save_and_load(live):
    live.apply(Fire("Bob"))
    live.save("grim")
    live.load(StartOptions("grim"))
    live.apply(Fire("Ada"))
    graves = Graveyard(live.folder.path / "graveyard.db").get_records()
    assert [grave.councillor_name for grave in graves] == ["Ada", "Bob"]


def test_a_command_can_trip_a_breakpoint_while_paused(live):
    live.sim.breakpoints.append(point := Breakpoint("firing"))
    assert live.do_upkeep() is None
    live.apply(Fire("Bob"))
    assert (live.do_upkeep(), live.do_upkeep()) == (point, None)


def test_two_monitors_share_a_folder_and_a_damaged_save_hides_no_other(live, tmp_path):
    other = LiveRun(calm(24), tmp_path)
    other.close()
    live.autosave()
    path = live.save("good")
    settle(live)
    text = path.read_text()
    (tmp_path / "cut.toml").write_text(text[:-200])
    (tmp_path / "edited.toml").write_text(text.replace("praise = 8.0", "praise = 9.0"))
    (tmp_path / "windows.toml").write_bytes(
        f"# mine\n{text}".replace("\n", "\r\n").encode("utf-8-sig")
    )
    (tmp_path / "scenario.toml").write_text("seed = 3")
    found = list(newest_first(tmp_path))
    named = {
        info.name: info.heading and info.heading.population for info in found if not info.automatic
    }
    assert named == {"good": 48, "windows": 48, "cut": None, "edited": None}
    assert sorted(info.heading.population for info in found if info.automatic) == [24, 48]


def test_where_the_saves_folder_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOSADI_SAVES", "env")
    assert (saves_folder(tmp_path), saves_folder()) == (tmp_path, tmp_path / "env")
    monkeypatch.delenv("DOSADI_SAVES")
    assert saves_folder().parts[-2:] == ("dosadi", "saves")
    (tmp_path / "saves").mkdir()
    assert saves_folder() == tmp_path / "saves"


def test_a_kill_leaves_every_save_loadable_and_the_lockdown_on(tmp_path):
    outcomes = [kills.one_round(tmp_path / str(seed), seed) for seed in range(3)]
    assert [(each.loadable, each.lost) for each in outcomes] == [(True, False)] * 3
