"""Nothing is destroyed unasked: what is refused, what goes to the trash, and the way back."""

import shlex
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import Simulation, StorageError
from sim.live import replay
from sim.storage import places, trash
from sim.storage.folders import newest_first
from sim.supervision.audit import AuditLog
from tests.lab.support import SMALL, contents, dosadi
from tests.runs import DAY, calm

SAVES = Path("saves")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "saves"))


def seeds_in(folder):
    return sorted(Simulation.load(path).seed for path in Path(folder).rglob("*.toml"))


def do_as_advised(result):
    return dosadi(*shlex.split(result.err.partition("To bring it back: dosadi ")[2]))


@pytest.mark.parametrize("place", ["keep.toml", "saves/keep.toml", "saves/-a b.toml"])
@pytest.mark.parametrize("flags", [(), ("--saves", "other")])
def test_another_runs_save_comes_back_as_the_message_says(place, flags):
    calm(24, seed=1).save(place)
    first = Path(place).read_bytes()
    result = dosadi("run", *SMALL, "--seed", 2, "--days", 0, "--save", place, *flags)
    restored = do_as_advised(result)
    assert Path(place).read_bytes() == first
    assert do_as_advised(restored).code == 0
    assert (Simulation.load(place).seed, seeds_in(".")) == (2, [1, 2])


def test_only_a_save_that_is_continued_is_not_kept(caplog):
    run = calm(24)
    run.advance(2)
    run.save("a.toml")
    assert dosadi("saves", "note", "a.toml", "mine").code == 0
    run = Simulation.load("a.toml")
    run.apply("lockdown")
    run.advance(1)
    run.save("a.toml")
    assert (trash.items(SAVES), caplog.text) == ([], "")
    assert next(newest_first(Path())).heading.note == "mine"
    branch = replay.rewound(run, DAY)
    branch.apply("praise", councillor="Ada")
    branch.advance(3)
    branch.save("a.toml")
    assert Simulation.load(trash.find(SAVES, "a").content).digest() == run.digest()
    assert "dosadi saves restore" in caplog.text


def test_a_scenario_and_a_read_only_save_are_refused():
    Path("mine.toml").write_text('name = "mine"\nseed = 3\n')
    calm(24).save("kept.toml")
    Path("kept.toml").chmod(0o444)
    before = contents(Path())
    for name, why in (("mine.toml", "did not write it"), ("kept.toml", "read-only")):
        with pytest.raises(StorageError, match=why):
            calm(24).save(name)
        assert dosadi("saves", "rm", name).code == 2
    assert contents(Path()) == before


def test_runs_that_save_to_one_file_at_once_are_all_kept():
    captures = [calm(24, seed).capture() for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: places.store_save(Path("a.toml"), each, SAVES), captures))
    assert seeds_in(".") == [0, 1, 2, 3]


def test_with_no_saves_folder_to_write_in_the_trash_is_beside_the_file():
    calm(24, seed=1).save("a.toml")
    SAVES.touch()
    result = dosadi("run", *SMALL, "--seed", 2, "--days", 0, "--save", "a.toml")
    assert do_as_advised(result).code == 0
    assert Simulation.load("a.toml").seed == 1


def test_a_replaced_export_comes_back_whole_and_its_log_is_private():
    flags = ("run", *SMALL, "--days", 1, "--out", "out", "--overwrite")
    dosadi(*flags, "--seed", 1)
    Path("out/notes.txt").write_text("mine")
    first = contents(Path("out"))
    assert "trash" not in dosadi(*flags, "--seed", 1).err
    assert do_as_advised(dosadi(*flags, "--seed", 2)).code == 0
    assert contents(Path("out")) == first
    assert len(trash.items(SAVES)) == 1
    assert stat.S_IMODE(Path("out/task_log.jsonl").stat().st_mode) == 0o600


def test_a_sweep_keeps_the_rows_that_edited_code_outdates_and_spares_other_files():
    sweep = ("sweep", *SMALL, "--days", 1, "--seeds", 1, "--policy", "p.py:f", "--out", "out")
    Path("p.py").write_text("def f(briefing):\n    return {}\n")
    Path("out").mkdir()
    Path("out/scores.json").write_text("mine")
    assert "holds another scores.json" in dosadi(*sweep).err
    Path("out/scores.json").unlink()
    dosadi(*sweep)
    first = Path("out/ledger.jsonl").read_text()
    Path("p.py").write_text("def f(edited):\n    return {}\n")
    assert "dosadi saves restore" in dosadi(*sweep).err
    assert Path("out/ledger.jsonl").read_text() != first
    assert dosadi("saves", "restore", "out").code == 0
    assert Path("out/ledger.jsonl").read_text() == first


def test_a_figure_replaces_only_a_figure_of_dosadis():
    pytest.importorskip("matplotlib")
    calm(24).save("a.toml")
    Path("photo.png").write_bytes(b"\x89PNG of my own")
    assert "did not write it" in dosadi("plot", "a.toml", "--out", "photo.png").err
    Path("old.svg").write_text(f"<?xml?><svg>{places.FIGURE_MAKER}</svg>")
    run = calm(24)
    run.advance(2)
    run.save("a.toml")
    assert "is in the trash" in dosadi("plot", "a.toml", "--out", "old.svg").err
    assert places.check_file(Path("old.svg"))


@pytest.mark.parametrize("exported_first", [False, True])
def test_real_agents_log_is_never_replaced(exported_first):
    flags = ("run", *SMALL, "--days", 0, "--out", "fleet", "--overwrite")
    if exported_first:
        dosadi(*flags)
    AuditLog(Path("fleet/task_log.jsonl")).append({"event_type": "task_started"})
    before = contents(Path("fleet"))
    result = dosadi(*flags)
    assert (result.code, "real agents" in result.err) == (2, True)
    assert contents(Path("fleet")) == before


def test_a_copied_saves_folder_takes_its_trash_along_until_it_is_emptied():
    calm(24).save(SAVES / "a.toml")
    dosadi("saves", "rm", "a")
    shutil.copytree(SAVES, "copy")
    assert dosadi("saves", "restore", "a", "--saves", "copy").code == 0
    assert Path("copy/a.toml").exists()
    dosadi("saves", "--clean", "--older-than", 0, "--yes")
    dosadi("saves", "empty-trash")
    assert [each["name"] for each in dosadi("saves", "trash", "--json").json] == ["a"]
    dosadi("saves", "empty-trash", "--yes")
    assert seeds_in(SAVES) == []


_name = st.sampled_from(["Dry", "-x", "1"])
_step = st.one_of(
    st.tuples(st.sampled_from(["save", "rm", "restore"]), _name),
    st.tuples(st.sampled_from(["mv", "restore"]), _name, _name),
)


@settings(max_examples=8)
@given(st.lists(_step, min_size=4, max_size=10))
def test_no_order_of_actions_loses_a_run(tmp_path_factory, steps):
    folder, saved = tmp_path_factory.mktemp("saves"), []
    for seed, (action, *names) in enumerate(steps):
        if action == "save":
            places.store_save(folder / f"{names[0]}.toml", calm(24, seed).capture(), folder)
            saved.append(seed)
        else:
            assert dosadi("saves", "--saves", folder, action, "--", *names).code in (0, 2)
    kept = [*folder.glob("*.toml"), *(item.content for item in trash.items(folder))]
    assert sorted(Simulation.load(path).seed for path in kept) == saved
