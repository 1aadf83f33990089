"""Settings for a program that has a council and no colony."""

import warnings
from collections.abc import Mapping
from os import PathLike
from typing import Any

from sim.core.files import user_path
from sim.models import NEWEST_MODEL
from sim.settings.documents import read_document
from sim.settings.layers import preset_layer
from sim.settings.scenario import ScenarioLayer, new_scenario
from sim.settings.schema import Settings


def load_settings(
    config: str | PathLike[str] | None = None,
    *,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Settings:
    """The defaults, then `preset`, then the file `config`, then `settings` by dotted key."""
    layers = [ScenarioLayer(preset_layer(preset))] if preset else []
    if config is not None:
        layers.append(ScenarioLayer.of(str(config), read_document(user_path(config))))
    if settings:
        layers.append(ScenarioLayer.of("settings", dict(settings)))
    scenario = new_scenario(layers, NEWEST_MODEL)
    for warning in scenario.warnings:
        warnings.warn(warning, stacklevel=2)
    return scenario.settings
