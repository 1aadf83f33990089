import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.worker.handlers.tuning import Change, forecast, retune, tuning, written
from sim.core.errors import InputError
from sim.settings.catalogue import presets
from sim.settings.documents import parse_value
from tests.worker.support import journal, told


def test_the_forecast_follows_the_formula_and_touches_nothing(desk):
    before, ada = desk.sim.digest(), desk.sim.world.council.find("Ada")
    ahead = forecast(desk, Change("voting.weights.performance.scaling_factor", "0.5"))
    now, then = ((0.5 + slope * ada.performance.overall) * 1.08 for slope in (1.5, 0.5))
    assert ahead.weights[0].usual == pytest.approx((now, then))
    assert ahead.weights[0].in_field == pytest.approx((now * 1.3, then * 1.3))
    assert sum(each.share[1] for each in ahead.weights) == pytest.approx(1)
    assert (desk.sim.digest(), ada.vote_weight) == (before, pytest.approx(now))


def test_what_is_forecast_is_what_happens(open_desk):
    desk = open_desk(days=12)
    reweighed = Change("performance.metrics.quality.weight", "0.9")
    for change in (reweighed, *map(Change, presets())):
        ahead = forecast(desk, change)
        retune(desk, change)
        weights = [member.vote_weight for member in desk.sim.world.council.councillors]
        assert weights == [each.usual[1] for each in ahead.weights]
        if change.typed is None:
            assert change.name in [p.key for p in tuning(desk, None).presets if p.in_force]
    assert journal(desk)[0] == "set performance.metrics.quality.weight = 0.9"


@pytest.mark.parametrize(
    ("key", "typed", "why"),
    [
        ("voting.quorum_percentage", "2", "from 0 to 1"),
        ("voting.quorum_percentage", "nan", "voting.quorum_percentage"),
        ("voting.quorum_percentage", "", "voting.quorum_percentage"),
        ("council.min_councillors", "11", "above"),
        ("colony.population", "48", "cannot change in the middle"),
        ("monitoring.alerts", "[" * 900, "monitoring.alerts"),
    ],
    ids=range(6),
)
def test_a_refused_value_says_why_and_changes_nothing(desk, key, typed, why):
    before = desk.sim.settings
    assert why in forecast(desk, Change(key, typed)).refusal
    with pytest.raises(InputError, match=why):
        retune(desk, Change(key, typed))
    assert (desk.sim.settings, journal(desk)) == (before, [])


def test_a_value_entered_as_it_is_shown_is_no_command(open_desk):
    desk = open_desk("two-councils")
    rows = tuning(desk, None).settings
    for row in [row for row in rows if not row.value.lstrip("-")[:1].isdigit()] + [rows[2]]:
        retune(desk, Change(row.key, row.value))
    assert journal(desk) == []
    assert "like that already" in told(desk)


def test_the_list_is_sent_again_only_after_a_change(desk):
    first = tuning(desk, None)
    assert tuning(desk, first.stamp) is None
    retune(desk, Change("happiness.events.praise", "12"))
    rows = tuning(desk, first.stamp).settings
    assert [(r.key, r.value, r.default, r.fixed) for r in rows if r.changed] == [
        ("happiness.events.praise", "12", "8", False),
        ("colony.population", "24", "240", True),
    ]


WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x7f"), max_size=6)
LEAVES = st.booleans() | st.integers(-9999, 9999) | st.floats(-1e9, 1e9) | WORDS


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(LEAVES | st.dictionaries(WORDS, LEAVES, max_size=3), max_size=3))
def test_a_written_list_reads_back(value):
    assert parse_value(written(value)) == value
