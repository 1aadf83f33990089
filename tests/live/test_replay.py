import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError, Simulation
from sim.live import replay
from sim.live.compare import compare
from tests.runs import DAY, any_run, any_script, calm, play


@settings(max_examples=30)
@given(any_run, any_script, st.lists(st.booleans(), min_size=8, max_size=8))
def test_rewinding_gives_the_digest_recorded_there(sim, script, keep):
    checkpoints, digests = replay.Checkpoints(), {0: sim.digest()}
    for _, checkpoint in zip(play(sim, script), keep, strict=False):
        digests[sim.tick] = sim.digest()
        if checkpoint:
            checkpoints.add(sim.capture())
    for tick, digest in digests.items():
        past = replay.rewound(sim, tick, checkpoints)
        assert past.digest() == digest
    first = replay.rewound(sim, 0, checkpoints)
    first.advance(ticks=sim.tick)
    assert (first.digest(), first.history, first.replaying) == (sim.digest(), sim.history, False)


@pytest.fixture
def scripted(tmp_path):
    """A timeline's bonus on day 3, and the operator's praise on days 1 and 4."""
    path = tmp_path / "s.toml"
    path.write_text('[[timeline]]\nday = 3\ndo = "bonus"\ncouncillor = "Bob"')
    sim = Simulation.new(path, seed=1, population=24)
    for days in (1, 3):
        sim.advance(days)
        sim.apply("praise", councillor="Ada")
    sim.advance(2)
    return sim


def test_a_branch_keeps_the_timeline_and_drops_later_commands(scripted):
    branch = replay.rewound(scripted, 2 * DAY)
    branch.apply("fire", councillor="Faye")
    branch.advance(4)
    assert [(e.tick // DAY, e.command.do) for e in branch.entries()] == [
        (1, "praise"),
        (2, "fire"),
        (3, "bonus"),
    ]
    assert replay.verify(branch.capture()).matches


def test_sinks_hear_nothing_twice(scripted):
    past, heard = replay.rewound(scripted, DAY), []
    past.attach(heard.append)
    past.advance(5)
    assert heard == []
    past.advance(1)
    assert heard
    assert all(record.tick > 6 * DAY for record in heard)


def test_a_save_made_after_a_rewind_still_knows_its_future(scripted, tmp_path):
    replay.rewound(scripted, 2 * DAY).save(tmp_path / "past.toml")
    loaded = Simulation.load(tmp_path / "past.toml")
    assert replay.verify(loaded.capture()).matches
    loaded.advance(4)
    assert loaded.digest() == scripted.digest()


def test_the_future_cannot_be_rewound_to(scripted):
    with pytest.raises(InputError, match="only reached day 6"):
        replay.rewound(scripted, 7 * DAY)


def test_what_was_read_stays_read():
    sim = calm(shocks__enabled=True, policy="none")
    sim.advance(12)
    first, second, *_ = (report for report in sim.history.reports if report.flagged)
    sim.history.unread.remove(first.id)
    past = replay.rewound(sim, 11 * DAY)
    assert (first.id in past.history.unread, second.id in past.history.unread) == (False, True)


def test_checkpoints_are_thinned_most_in_the_distant_past():
    checkpoints, capture = replay.Checkpoints(), calm(24).capture()
    for day in range(1001):
        checkpoints.add(attrs.evolve(capture, tick=day * DAY))
    days = [each.tick // DAY for each in checkpoints.kept]
    assert (len(days), days[0], days[-2:]) == (replay.MOST_CHECKPOINTS, 0, [999, 1000])
    assert days[1] > 100


def test_compare_says_where_and_how_two_runs_part(scripted):
    branch = replay.rewound(scripted, 2 * DAY)
    branch.apply("set", key="happiness.decay.rate", value=0.5)
    branch.advance(3)
    result = compare(scripted, branch)
    assert (result.parts_at, result.shared_until) == (2 * DAY, 5 * DAY)
    assert [[e.command.do for e in side.commands] for side in (result.a, result.b)] == [
        ["praise"],
        ["set"],
    ]
    assert result.settings == {"happiness.decay.rate": (0.02, 0.5)}
    before, after = result.means("avg_happiness")
    assert after < before - 10


def test_compare_knows_one_run_at_two_times_and_two_seeds(scripted):
    assert compare(scripted, replay.rewound(scripted, 2 * DAY)).parts_at is None
    assert compare(calm(24, seed=1), calm(24, seed=2)).parts_at == 0
