import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.numbers import fade, log, root


@given(st.floats(0, 1e30))
def test_fade_is_the_falling_exponential(x):
    assert fade(x) == pytest.approx(math.exp(-x), abs=0.001)


@given(st.floats(1e-9, 1))
def test_log_and_root_agree_with_the_c_library(x):
    assert log(x) == pytest.approx(math.log(x), abs=1e-12)
    assert root(x, 24) == pytest.approx(x ** (1 / 24))
