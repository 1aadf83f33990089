"""The command that a missing extra gives. `.ci/install` runs it in a real installation."""

import importlib.metadata
import shlex
import sys
from pathlib import Path

import pytest

from sim.core.extras import missing_extra

METADATA = """\
Name: dosadi
Requires-Dist: attrs>=1
Requires-Dist: one[part]>=2; extra == 'guard'
Requires-Dist: two<4,>=3; extra == 'guard'
Requires-Dist: three; extra == 'plot'
"""


@pytest.mark.parametrize(
    ("folder", "installer", "marker", "command"),
    [
        ("my project/env", "pip", "", "PYTHON -m pip install"),
        ("my project/env", "uv", "", "uv pip install --python PYTHON"),
        ("tools/dosadi", "uv", "uv-receipt.toml", "uv pip install --python PYTHON"),
        ("venvs/dosadi", "pip", "", "PYTHON -m pip install"),
        ("venvs/dosadi", "pip", "pipx_metadata.json", "pipx inject dosadi"),
        ("venvs/dosadi-next", "uv", "pipx_metadata.json", "pipx inject dosadi-next"),
    ],
)
def test_it_installs_the_extras_packages_where_dosadi_is(
    folder, installer, marker, command, tmp_path, monkeypatch
):
    home = tmp_path / folder
    record = home / "dosadi-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(METADATA)
    (record / "INSTALLER").write_text(f"{installer}\n")
    (home / marker).touch()
    python = str(home / "bin/python")
    monkeypatch.setattr(sys, "prefix", str(home))
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.syspath_prepend(home)

    reason, line = str(missing_extra("guard", "guard")).split(" Install it with: ")

    assert reason == "guard needs the extra 'guard'."
    words = [python if word == "PYTHON" else word for word in command.split()]
    assert shlex.split(line) == [*words, "one[part]>=2", "two<4,>=3"]


@pytest.mark.parametrize("installed", [False, True])
def test_a_clone_with_no_record_of_the_extra_installs_itself(installed, tmp_path, monkeypatch):
    (tmp_path / "METADATA").write_text(METADATA)
    found = [importlib.metadata.PathDistribution(tmp_path)] if installed else []
    monkeypatch.setattr(importlib.metadata, "distributions", lambda name: found)
    line = str(missing_extra("sim.gym", "gym")).partition("with: ")[2]
    assert shlex.split(line)[-2:] == ["--editable", f"{Path(__file__).parents[2]}[gym]"]
