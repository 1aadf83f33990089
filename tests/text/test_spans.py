import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dosadi_tui.text.spans import Span, cut, fit, line, plain, width_of, wrap

TEXTS = st.lists(st.text("ab 12.水🙂\x1b[/]\n", max_size=30), max_size=4)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, st.integers(0, 40))
def test_a_fitted_line_has_exactly_its_width_and_no_control_character(texts, width):
    fitted = fit(line(*texts), width)
    assert width_of(fitted) == width
    assert plain(fitted).isprintable()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, st.integers(4, 40), st.integers(0, 10))
def test_wrapping_loses_nothing_and_overflows_nowhere(texts, width, hang):
    whole = line(*texts)
    lines = wrap(whole, width, hang)
    assert all(width_of(each) <= width for each in lines)
    assert "".join(map(plain, lines)).replace(" ", "") == plain(whole).replace(" ", "")


@pytest.mark.parametrize(
    ("width", "shown"),
    [
        (16, "loop 1,234 of 30"),
        (15, "loop 1,234 of…"),
        (11, "loop 1,234…"),
        (9, "loop …"),
        (7, "loop …"),
    ],
)
def test_a_cut_never_leaves_half_a_number(width, shown):
    assert plain(cut(line("loop 1,234 of 30"), width)) == shown


def test_a_huge_text_is_bounded_before_it_is_measured():
    assert len(plain(line(Span("x" * 1_000_000)))) == 2000


def test_a_word_of_several_tones_is_not_broken():
    whole = line("since: ", Span("30%", "warn"), ", ", Span("31%", "accent"))
    assert [plain(each).strip() for each in wrap(whole, 10)] == ["since:", "30%, 31%"]
