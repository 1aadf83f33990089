import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.lab.safe_csv import csv_line


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-1+2", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_stays_text(text):
    assert csv_line([text]) == f"'{text}\n"


def test_numbers_stay_numbers():
    assert csv_line([-1, -0.5, "-3", "+1e-3", None, "a=b"]) == "-1,-0.5,-3,+1e-3,,a=b\n"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(',"\r\n=aé ', max_size=5), min_size=2, max_size=4))
def test_any_text_stays_in_its_cell(cells):
    (row,) = csv.reader(io.StringIO(csv_line(cells), newline=""))
    assert [cell.removeprefix("'") for cell in row] == cells
    assert not any(cell.lstrip().startswith("=") for cell in row)
