"""Settings and scenarios: the schema, reading files, and laying one over another."""

from typing import TYPE_CHECKING

from sim.core.lazy import exports

if TYPE_CHECKING:
    from sim.settings.loading import load_settings as load_settings

__all__ = ["load_settings"]
__getattr__ = exports(__name__, {"load_settings": "loading"})
