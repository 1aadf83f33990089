"""The scenarios and presets that come with Dosadi."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

SCENARIOS = Path(__file__).with_name("scenarios")
PRESETS = Path(__file__).with_name("presets")
DEFAULT_SCENARIO = "founding"


def scenarios() -> dict[str, str]:
    """Each scenario's name and story, the default first."""
    paths = sorted(SCENARIOS.glob("*.toml"), key=lambda path: (path.stem != DEFAULT_SCENARIO, path))
    return _descriptions(paths)


def presets() -> dict[str, str]:
    """Each preset's name, and what it is for."""
    return _descriptions(sorted(PRESETS.glob("*.toml")))


def _descriptions(paths: Iterable[Path]) -> dict[str, str]:
    return {path.stem: tomllib.loads(path.read_text("utf-8"))["description"] for path in paths}
