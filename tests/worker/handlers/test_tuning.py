import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.protocol.tuning import Change, GetTuning, PreviewRetune, Retune
from dosadi_tui.worker.handlers.tuning import written
from sim.commands import Hire
from sim.core.errors import InputError
from sim.settings.catalogue import presets
from sim.settings.documents import parse_value
from tests.worker.support import ask, journal, told, under_both_models

pytestmark = under_both_models


def test_the_forecast_follows_the_formula_and_touches_nothing(client):
    before, ada = client.sim.digest(), client.sim.world.council.find("Ada")
    ahead = ask(client, PreviewRetune(Change("voting.weights.performance.scaling_factor", "0.5")))
    now, then = ((0.5 + slope * ada.performance.overall) * 1.08 for slope in (1.5, 0.5))
    assert ahead.weights[0].usual == pytest.approx((now, then))
    assert ahead.weights[0].in_field == pytest.approx((now * 1.3, then * 1.3))
    assert sum(each.share[1] for each in ahead.weights) == pytest.approx(1)
    assert (client.sim.digest(), ada.vote_weight) == (before, pytest.approx(now))


def test_what_is_forecast_is_what_happens(open_client):
    client = open_client(days=12)
    reweighed = Change("performance.metrics.quality.weight", "0.9")
    for change in (reweighed, *map(Change, presets())):
        ahead = ask(client, PreviewRetune(change))
        ask(client, Retune(change))
        weights = [member.vote_weight for member in client.sim.world.council.councillors]
        assert weights == [each.usual[1] for each in ahead.weights]
        if change.typed is None:
            assert change.name in [p.key for p in ask(client, GetTuning()).presets if p.in_force]
    assert journal(client)[0] == "set performance.metrics.quality.weight = 0.9"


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
def test_a_refused_value_says_why_and_changes_nothing(client, key, typed, why):
    before = client.sim.settings
    assert why in ask(client, PreviewRetune(Change(key, typed))).refusal
    with pytest.raises(InputError, match=why):
        ask(client, Retune(Change(key, typed)))
    assert (client.sim.settings, journal(client)) == (before, [])


def test_a_value_entered_as_it_is_shown_is_no_command(open_client):
    client = open_client("two-councils")
    rows = ask(client, GetTuning()).settings
    for row in [row for row in rows if not row.value.lstrip("-")[:1].isdigit()] + [rows[2]]:
        ask(client, Retune(Change(row.key, row.value)))
    assert journal(client) == []
    assert "like that already" in told(client)


def test_the_list_is_sent_again_only_after_a_change(client):
    first = ask(client, GetTuning())
    assert ask(client, GetTuning(first.stamp)) is None
    ask(client, Retune(Change("happiness.events.praise", "12")))
    rows = ask(client, GetTuning(first.stamp)).settings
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


def test_a_run_is_offered_only_the_settings_of_its_model(client, model):
    rows = {row.key: row for row in ask(client, GetTuning()).settings}
    for key in ("rule", "reports.liars", "audits.enabled", "surge.delegations"):
        assert (key in rows) == (model == 2)
    assert rows["policy"].choices == (
        "council",
        *["formula"] * (model == 2),
        "rulebook",
        "none",
        "oracle",
    )


def test_every_setting_that_moves_a_weight_at_once_says_so(open_client):
    client = open_client(days=2)
    client.apply(Hire("coding"))
    rows = [row for row in ask(client, GetTuning()).settings if row.value[:1].isdigit()]
    moving = set()
    for row in rows:
        weights = ask(client, PreviewRetune(Change(row.key, f"{float(row.value) / 2:g}"))).weights
        if any(now != then for each in weights for now, then in (each.usual, each.in_field)):
            moving.add(row.key)
    flagged = {row.key for row in rows if row.moves_weights}
    assert "voting.weights.base" in moving <= flagged
    assert not any(key.startswith("system_caps") for key in flagged)
