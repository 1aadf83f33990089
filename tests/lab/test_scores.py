import random

import pytest

from dosadi_tui.cli import sweep_runner
from sim import InputError
from sim.lab.scores import SCORES, read_scores, score_of
from tests.lab.support import SMALL, InlinePool, dosadi


def test_a_worked_score():
    # It prevents 1, 3 and 5 of 4, 6 and 8, which is half. The seeds depart from half by -1, 0 and
    # 1, whose standard error is 1/√3; t is 4.303 for three seeds, and the scale is 6.
    score = score_of(unmet=[4, 4, 4], none=[5, 7, 9], oracle=[1, 1, 1])
    assert score.mean == pytest.approx(50)
    assert score.margin == pytest.approx(100 * 4.303 / 3**0.5 / 6, abs=0.01)
    # An unseen seed departs by -3. The four have a mean of -0.75 and a variance of 35/12.
    low = 50 + 100 / 6 * (-0.75 - 3.182 * (35 / 12 / 4) ** 0.5)
    assert score.bounds[0] == pytest.approx(low, abs=0.01)


def test_the_baselines_are_the_ends_of_the_scale():
    none, oracle = [5, 7, 9], [1, 2, 1]
    assert score_of(none, none, oracle).bounds == (0, 0)
    assert score_of(oracle, none, oracle).bounds == (100, 100)


def test_one_seed_gives_no_interval_and_no_gap_gives_no_score():
    assert score_of([2], [5], [1]).margin is None
    assert score_of([2, 2], [1, 1], [1, 1]) is None


@pytest.mark.parametrize("bad_seeds", [0, 0.1])
def test_the_interval_holds_the_true_score_even_where_a_few_seeds_go_badly(bad_seeds):
    chance, held = random.Random(1), 0
    for _ in range(400):
        none = [chance.uniform(2, 10) for _ in range(12)]
        shares = [0.4 + 0.6 * (chance.random() < bad_seeds) for _ in none]
        unmet = [s * idle + chance.gauss(0, 0.5) for s, idle in zip(shares, none, strict=True)]
        low, high = score_of(unmet, none, [0] * 12).bounds
        held += low < 60 * (1 - bad_seeds) < high
    assert 0.93 < held / 400 < 0.995


@pytest.mark.parametrize("text", ["[{", '[{"policy": "none"}]', "3"])
def test_damaged_scores_are_named(tmp_path, text):
    (tmp_path / SCORES).write_text(text)
    with pytest.raises(InputError, match="is damaged"):
        read_scores(tmp_path)


@pytest.fixture
def firing(tmp_path, monkeypatch):
    """Flags for four days in which Ada is fired after one, and is praised when she is gone."""
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)
    timeline = [(1, "fire"), (2, "praise")]
    entries = ",".join(f'{{day={day}, do="{do}", councillor="Ada"}}' for day, do in timeline)
    return *SMALL, "--set", f"timeline=[{entries}]", "--seeds", 2, "--days", 4, "--out", tmp_path


def test_a_seat_that_was_soon_lost_has_no_score_and_says_how_long_it_was_held(firing):
    flags = "score", "--seat", "Ada=oracle", "--scenario", "drought", *firing
    assert "held its seat for 1 of 4 days in drought" in dosadi(*flags).out
    *_, oracle, seated = dosadi(*flags, "--json").json
    assert (oracle["score"], seated["score"], seated["seat_days"]) == (100, None, 1)


def test_a_sweep_tells_of_skipped_commands_also_when_it_is_repeated(firing):
    for _ in range(2):
        assert "skipped in 2 of 2 runs. Row 1, day 2" in dosadi("sweep", *firing).err
