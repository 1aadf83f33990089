import base64
import os
import tomllib
import tracemalloc
import zlib

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim import InputError, Simulation, StorageError
from sim.breakpoints import Breakpoint
from sim.live import replay
from sim.models import NEWEST_MODEL
from sim.storage import packing, savefile
from tests.runs import any_run, any_script, calm, play

reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    sim = calm(24, shocks__enabled=True)
    sim.advance(6)
    sim.apply("praise", councillor="Ada", reason='[/x] "\x1b 水 💧\r\n')
    sim.apply("lockdown")
    path = tmp_path_factory.mktemp("saves") / "original.toml"
    sim.save(path)
    return sim, path.read_text("utf-8")


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "s.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Simulation.load(path)

    return load


def state_of(sim):
    return sim.digest(), sim.history, sim.settings, sim.scenario, sim.journal, sim.breakpoints


def resealed(text, change):
    document = tomllib.loads(text)
    change(document)
    document["session"]["checksum"] = savefile.checksum(document)
    return tomli_w.dumps(document)


@settings(reuses_folder, max_examples=25)
@given(any_run, any_script)
def test_a_saved_run_goes_on_exactly_where_it_was(tmp_path, sim, script):
    list(play(sim, script))
    sim.save(tmp_path / "s.toml")
    loaded = Simulation.load(tmp_path / "s.toml")
    assert state_of(loaded) == state_of(sim)
    for run in (sim, loaded):
        run.advance(2)
    assert state_of(loaded) == state_of(sim)


def test_a_save_is_a_scenario_with_more_and_ends_with_its_snapshot(original):
    document = tomllib.loads(original[1])
    assert (document["format"], document["seed"], document["colony"]["population"]) == (1, 1, 24)
    assert [(e["day"], e["do"]) for e in document["journal"]] == [(6, "praise"), (6, "lockdown")]
    assert list(document)[-1] == "snapshot"


def test_lockdown_unread_marks_and_breakpoints_are_kept(tmp_path):
    sim = calm(shocks__enabled=True, policy="none")
    sim.advance(9)
    opened, *unread = sorted(sim.history.unread)
    sim.history.unread.remove(opened)
    sim.breakpoints.append(Breakpoint("firing", lockdown=True))
    sim.apply("lockdown", by="Noor")
    sim.save(tmp_path / "s.toml")
    loaded = Simulation.load(tmp_path / "s.toml")
    assert loaded.history.unread == set(unread) != set()
    assert (loaded.world.lockdown, loaded.view.stop_on(None).by) == (True, "Noor")
    assert loaded.breakpoints == [Breakpoint("firing", lockdown=True)]


@pytest.mark.parametrize(
    "convert",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"# my best run\n{text}".encode(),
        lambda text: tomli_w.dumps(tomllib.loads(text)).encode(),
    ],
)
def test_line_ends_marks_and_layout_do_not_matter(original, load, convert):
    assert state_of(load(convert(original[1]))) == state_of(original[0])


@settings(reuses_folder, max_examples=120)
@given(st.floats(0, 1), st.booleans(), st.integers(0, 40), st.binary(max_size=4))
def test_a_mutated_save_loads_the_same_or_is_refused(original, load, where, in_head, cut, insert):
    data = original[1].encode()
    at = int(where * (data.index(b"[snapshot]") + 40 if in_head else len(data)))
    try:
        loaded = load(data[:at] + insert + data[at + cut :])
    except InputError as error:
        assert "s.toml" in str(error)
    else:
        assert state_of(loaded) == state_of(original[0])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) - 500], "cut short"),
        (lambda text: text[: text.index("[snapshot]")], "cut short"),
        (lambda text: text.replace("data = 'e", "data = 'f"), "does not match its checksum"),
        (lambda text: text.replace("praise = 8.0", "praise = 9.0"), "load the save with --set"),
        (lambda text: text.replace("format = 1", "format = 2"), "format version 2.*Upgrade"),
        (lambda text: text.replace("schema = 3", "schema = 7"), "schema version 7.*Upgrade"),
        (lambda text: "<html>", "not valid TOML"),
        (lambda text: "seed = 1", "a scenario, not a save"),
        (lambda text: resealed(text, lambda d: d["snapshot"].update(data="AAAA")), "is damaged"),
        (lambda text: resealed(text, lambda d: d["session"].update(tick="soon")), "is damaged"),
        (lambda text: resealed(text, lambda d: d["session"].update(digest="0")), "its digest"),
    ],
)
def test_a_bad_save_is_refused_with_the_reason(original, load, spoil, message):
    with pytest.raises(InputError, match=message):
        load(spoil(original[1]))


def test_a_huge_snapshot_is_refused_without_using_that_memory(original, load):
    deflater, megabyte = zlib.compressobj(1), bytes(1_000_000)
    pieces = [deflater.compress(megabyte) for _ in range(packing.MAX_UNPACKED_BYTES // 10**6 + 1)]
    bomb = base64.b64encode(b"".join(pieces) + deflater.flush()).decode()
    text = resealed(original[1], lambda d: d["snapshot"].update(data=bomb)).replace(
        f'"{bomb}"', f"'{bomb}'"
    )
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit of 400,000,000 bytes"):
            load(text)
        assert tracemalloc.get_traced_memory()[1] < packing.MAX_UNPACKED_BYTES / 10
    finally:
        tracemalloc.stop()


def test_a_full_disk_leaves_the_old_file_whole(original, tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "s.toml"
    path.write_text(original[1], "utf-8")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(StorageError, match=r"s\.toml: no space left"):
        original[0].save(path)
    assert [(p.name, p.read_text("utf-8")) for p in tmp_path.iterdir()] == [("s.toml", original[1])]


def test_a_save_of_a_newer_model_asks_for_an_upgrade(original, load):
    with pytest.raises(InputError, match=r"model version 4, newer .* Upgrade"):
        load(resealed(original[1], lambda d: d["session"].update(model=NEWEST_MODEL + 1)))


def test_verify_notices_a_journal_that_does_not_lead_to_the_state(original, load):
    assert replay.verify(original[0].capture()).matches
    forged = load(resealed(original[1], lambda d: d["journal"][0].update(do="bonus")))
    assert not replay.verify(forged.capture()).matches
