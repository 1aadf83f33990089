import pytest

from sim.core.errors import InputError
from sim.core.typed_numbers import read_number


def test_commas_part_thousands():
    typed = ["1,500", " -12,000,000 ", "1,500.25", "0.5"]
    assert [read_number(text, "Hours") for text in typed] == [1500, -12_000_000, 1500.25, 0.5]


@pytest.mark.parametrize("text", ["0,500", ",500", "1234,567", "1.5,000", "1,5"])
def test_a_comma_that_cannot_part_thousands_is_refused(text):
    with pytest.raises(InputError, match=r"Hours must be a number.*after a point"):
        read_number(text, "Hours")
