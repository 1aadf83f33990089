import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from sim.core.errors import InputError
from sim.council import vote_weight
from sim.settings import load_settings
from tests.council.support import council_of, events, pass_days, perform_at

DYNAMIC = {"council.dynamic_weights.enabled": True}


@pytest.mark.parametrize(
    ("performance", "happiness", "bonus", "weight"),
    [
        (1, 100, 1.3, 3.12),
        (1, 100, 1, 2.40),
        (0.92, 80, 1.3, 2.737),
        (0.8, 70, 1.3, 2.387),
        (0.8, 70, 1, 1.836),
        (0.5, 50, 1.3, 1.625),
        (0.5, 50, 1, 1.25),
        (0.4, 30, 1, 1.012),
        (0, 0, 1, 0.4),
        (1.5, 140, 1, 2.40),
    ],
)
def test_the_formula(performance, happiness, bonus, weight):
    found = vote_weight(performance=performance, happiness=happiness, bonus=bonus)
    assert found == approx(weight, abs=5e-4)


@pytest.mark.parametrize("arguments", [(-0.1, 50), (0.5, math.nan), (0.5, 50, -1)])
def test_nonsense_has_no_weight(arguments):
    with pytest.raises(InputError, match="must be 0 or more"):
        vote_weight(*arguments)


@pytest.mark.parametrize(
    ("table", "weight"),
    [
        ({"performance.scaling_factor": 2}, 2.5 * 1.2),
        ({"performance": {"scaling_factor": 2, "max_coefficient": 2}}, 2 * 1.2),
        ({"happiness.scaling_factor": 0.6}, 2 * 1.4),
        ({"happiness.max_modifier": 1.05}, 2 * 1.05),
        ({"base": 3}, 3 * 2 * 1.2),
    ],
)
def test_a_maximum_caps_only_when_it_is_set(table, weight):
    weights = load_settings(settings={"voting.weights": table}).voting.weights
    assert vote_weight(1, 100, weights=weights) == approx(weight)


@settings(max_examples=50)
@given(st.floats(0, 1), st.floats(0, 100), st.floats(0, 1))
def test_weight_is_in_range_and_rises_with_both(performance, happiness, less):
    weight = vote_weight(performance, happiness)
    assert 0.4 <= weight <= 2.4 + 1e-12
    assert vote_weight(performance * less, happiness * less) <= weight


@pytest.mark.parametrize(
    ("field", "bonus"),
    [("coding", 1.3), ("design", 1.2), ("testing", 1.1), ("review", 1.2), ("architecture", 1.4)],
)
def test_the_bonus_counts_in_ones_own_field_alone(field, bonus):
    ada = council_of((0.8, 70, field)).find("Ada")
    other = "design" if field == "coding" else "coding"
    assert ada.vote_weight == ada.weight_factors(other).total == approx(1.836)
    assert ada.weight_factors(field).total == approx(1.836 * bonus)


def test_a_probationer_has_four_fifths_of_a_vote():
    assert council_of((0.8, 70)).hire().vote_weight == approx(0.8 * 1.55 * 1.12)


def test_a_scarce_field_is_boosted_weekly_until_it_is_scarce_no_more():
    council = council_of(*[(0.8, 50)] * 5, (0.8, 50, "design"), settings=DYNAMIC)
    pass_days(council, 6)
    assert council.find("Flo").vote_weight == approx(1.7)
    pass_days(council, 1)
    assert [c.vote_weight for c in council.councillors] == approx([1.7] * 5 + [1.9])
    assert len(events(council, "weight_rule")) == 1
    pass_days(council, 7)
    assert council.find("Flo").weight_boost == 0.2, "a boost does not pile up"
    council.hire("design")
    pass_days(council, 7)
    assert council.find("Flo").weight_boost == 0


def test_a_cap_holds_the_bonus_too_and_ends_with_the_rules():
    council = council_of((1, 100), settings=DYNAMIC)
    ada = council.find("Ada")
    assert ada.weight_factors("coding").total == approx(3.12)
    pass_days(council, 14)
    assert (ada.weight_factors("coding").total, ada.vote_weight) == approx((3.0, 2.4))
    council.retune(council_of((1, 100)).settings)
    pass_days(council, 1)
    assert ada.weight_factors("coding").total == approx(3.12)


@pytest.mark.parametrize(("period", "days"), [("daily", 1), ("weekly", 7), ("monthly", 30)])
def test_a_rule_of_ones_own(period, days):
    rules = [{"condition": "performance < 0.75", "adjustment": "Cap at 1"}]
    table = {"enabled": True, "adjustment_period": period, "rules": rules}
    council = council_of((0.8, 50), (0.8, 50), settings={"council.dynamic_weights": table})
    perform_at(council.find("Bob"), 0.7)
    pass_days(council, days - 1)
    assert council.find("Bob").vote_weight == approx(1.55)
    pass_days(council, 1)
    assert [c.vote_weight for c in council.councillors] == approx([1.7, 1])
