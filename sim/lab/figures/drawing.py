"""Drawing a figure into a file."""

import io
import warnings
from pathlib import Path

import matplotlib.style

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
        matplotlib.style.context(RC_PARAMS, after_reset=True),
        warnings.catch_warnings(record=True) as complaints,
    ):
        figure_of(source, progress, warn).savefig(picture, format=kind, metadata=_METADATA[kind])
    if complaints:  # Such as a letter that the font lacks, for every time that it is drawn.
        warn(str(complaints[0].message))
    return replace_file(out, picture.getvalue(), saves_folder(saves))
