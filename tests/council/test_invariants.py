import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.council import Council, HappinessEvent, TaskResult
from sim.settings import load_settings
from sim.settings.catalogue import presets
from tests.council.support import pass_days

UNIT = st.floats(0, 1)
RESULT = st.builds(
    TaskResult, st.booleans(), UNIT, st.floats(1, 5), st.floats(0, 1e9), st.floats(0, 1e9)
)
STEP = st.one_of(
    st.tuples(st.just("record_task"), RESULT),
    st.tuples(st.just("apply_event"), st.sampled_from(HappinessEvent)),
    st.tuples(st.just("days"), st.integers(1, 12)),
    st.tuples(
        st.sampled_from(
            ["assign_task", "grant_vacation", "promote", "suspend", "reinstate", "fire", "hire"]
        )
    ),
)


def play(preset, steps):
    council = Council(load_settings(preset=preset), seed=1)
    founders = council.state.seated - council.state.spawned
    for seat, (action, *arguments) in steps:
        who = council.councillors[seat % len(council.councillors)]
        with contextlib.suppress(InputError):  # such as a second suspension
            if action == "days":
                pass_days(council, *arguments)
            else:
                getattr(council, action)(*(() if action == "hire" else (who, *arguments)))
        state = council.state
        assert len(council.councillors) == founders + state.spawned - state.fired - state.quit
        assert council.settings.council.min_councillors <= len(council.councillors) <= 10
        for each in council.councillors:
            scores = each.performance
            assert 0 <= each.happiness <= 100
            assert 0 < each.vote_weight <= 3
            assert min(scores.quality_score, scores.speed_score, scores.feedback_score) >= 0
            assert 0 <= scores.success_rate <= 1 and 0 <= scores.overall <= 1
            assert not each.ledger or each.ledger[-1].happiness == each.happiness
    return [(c.id, c.happiness, c.aptitude, c.status) for c in council.councillors]


@settings(max_examples=30)
@given(st.sampled_from(list(presets())), st.lists(st.tuples(st.integers(0, 9), STEP), min_size=10))
def test_whatever_happens_values_stay_in_range_and_a_seed_repeats(preset, steps):
    assert play(preset, steps) == play(preset, steps)
