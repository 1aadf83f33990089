import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from sim.storage import schema

RELEASED = Path(__file__).parents[1] / "released/0.1.0/saves/drought.toml"
WITH_ANOTHER_FIELD = """
import sys, attrs
from sim.governance import state

@attrs.define
class OfficeState(state.OfficeState):
    unused: int = 7

state.OfficeState = OfficeState
from dosadi_tui.cli.main import main
from sim import Simulation

assert Simulation.load(sys.argv[2]).world.office.state.unused == 7
main()
"""


def test_a_new_field_on_a_runtime_class_leaves_old_saves_verifying():
    argv = [sys.executable, "-c", WITH_ANOTHER_FIELD, "verify", RELEASED]
    result = subprocess.run(argv, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "cls", {cls.__name__: cls for fields in schema.FIELDS.values() for cls in fields}.values()
)
def test_no_field_is_left_out_of_the_newest_schema_by_mistake(cls):
    fields = [field.name for field in attrs.fields(cls) if field.init]
    assert sorted(schema.stored_fields(cls)) == sorted(fields)


def test_a_class_outside_the_schema_cannot_be_stored():
    stranger = attrs.make_class("Stranger", ["name"])
    with pytest.raises(TypeError, match="Stranger is not in version 1"):
        schema.converter(1).unstructure(stranger("x"))
