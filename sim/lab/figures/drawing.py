"""Drawing a figure into a file."""

import io
import warnings
from pathlib import Path

import matplotlib.style
from matplotlib.font_manager import fontManager

from sim.core.errors import InputError
from sim.lab.figures.sources import Progress, Warn, figure_of
from sim.lab.figures.style import RC_PARAMS
from sim.storage.folders import saves_folder
from sim.storage.places import FIGURE_MAKER, check_file, replace_file

# With no date in it, a figure of the same results is the same file.
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": FIGURE_MAKER, "Date": None},
    "png": {"Software": FIGURE_MAKER},
    "pdf": {"Creator": FIGURE_MAKER, "CreationDate": None},
}
_NO_LETTER = "missing from"
"""Words of matplotlib's warning about a letter that no font has."""
_WIDER_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Hiragino Sans", "Arial Unicode MS"),
)


def draw(source: Path, out: Path, progress: Progress, warn: Warn, saves: Path | None = None) -> str:
    """The suffix of `out` chooses its format. Raises `InputError` or `StorageError`.

    Returns a sentence on the figure that went to the trash of `saves`, if one did.
    """
    kind = out.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"--out {out} names no format. End it in .svg, .png or .pdf.")
    check_file(out)
    picture = io.BytesIO()
    with (
        matplotlib.style.context({**RC_PARAMS, "font.family": _fonts()}, after_reset=True),
        warnings.catch_warnings(record=True) as complaints,
    ):
        figure_of(source, progress, warn).savefig(picture, format=kind, metadata=_METADATA[kind])
    said = [str(each.message) for each in complaints]
    # An SVG holds letters as text, which its viewer draws in fonts of its own.
    if kind != "svg" and any(_NO_LETTER in each for each in said):
        warn("Some letters of a name are drawn as boxes. Write an .svg, or install Noto Sans CJK.")
    for other in [each for each in said if _NO_LETTER not in each][:1]:
        warn(other)
    return replace_file(out, picture.getvalue(), saves_folder(saves))


def _fonts() -> list[str]:
    """The usual font, and then those with Chinese, Japanese or Korean that this machine has."""
    installed = {font.name for font in fontManager.ttflist}
    return ["sans-serif", *(name for name in _WIDER_FONTS if name in installed)]
