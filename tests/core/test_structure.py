import attrs
import pytest

from sim.core.schema import SettingError, in_order, required, setting
from sim.core.structure import flatten, structure, unstructure


@attrs.frozen
class Pot:
    plant: str = required("what grows in it.", choices=("fern", "moss"))
    litres: float = setting(1.0, "", 0.5, 20, key="1-20")


@attrs.frozen
class Garden:
    least: int = setting(1, "")
    most: int | None = setting(None, "")
    lit: bool = False
    pots: tuple[Pot, ...] = ()
    beds: dict[str, float] = setting({}, "", 0, 9)

    def __attrs_post_init__(self):
        in_order(self, "least", "most")


def test_there_and_back():
    data = {"Least": 2.0, "most": "Auto", "pots": [{"plant": " Fern", "1-20": 3}], "beds": {"N": 1}}
    garden = structure(data, Garden)
    assert garden == Garden(2, None, False, (Pot("fern", 3.0),), {"n": 1.0})
    assert (type(garden.least), type(garden.pots[0].litres)) == (int, float)
    assert flatten(unstructure(garden)) == {
        "least": 2,
        "most": "auto",
        "lit": False,
        "pots": [{"plant": "fern", "1-20": 3}],
        "beds.n": 1,
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "garden must be a table of keys and values, not a list."),
        ({"least": 1.5}, "garden.least must be a whole number, not 1.5."),
        ({"least": True}, "garden.least must be a whole number, not true."),
        ({"lit": "no"}, "garden.lit must be true or false, not 'no'."),
        ({"least": -1}, "garden.least must be from 0 to 1,000,000, not -1."),
        ({"least": 3, "most": 2}, "garden.least (3) is above most (2)."),
        ({"beds": {"n": 10}}, "garden.beds.n must be from 0 to 9, not 10.0."),
        ({"pots": [{"plant": "moss"}, {}]}, "garden.pots[2].plant is missing. Add it: what grows"),
        (
            {"pots": [{"plant": "mos"}]},
            "garden.pots[1].plant cannot be 'mos'. Did you mean 'moss'?",
        ),
        ({"pots": [{"plant": "moss", "1-20": 0}]}, "garden.pots[1].1-20 must be from 0.5 to 20"),
        ({"pots": [{"plant": "\udc80"}]}, "garden.pots[1].plant holds bytes that are not text."),
        ({"leest": 1}, "garden.leest is not a known key. Did you mean 'least'?"),
    ],
)
def test_nothing_is_guessed_and_the_whole_key_is_named(data, message):
    with pytest.raises(SettingError) as error:
        structure(data, Garden, "garden")
    assert str(error.value).startswith(message)


def test_rules_hold_in_python_too():
    with pytest.raises(SettingError, match="1-20 must be from"):
        Pot("fern", float("nan"))
