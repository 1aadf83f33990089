"""Drawing a figure into a file."""

import io
import warnings
from pathlib import Path

import matplotlib.style

from sim.core.errors import InputError
from sim.core.files import write_atomic
from sim.lab.figures.sources import Progress, Warn, figure_of
from sim.lab.figures.style import RC_PARAMS
from sim.storage.places import check_folder

# With no date in it, a figure of the same results is the same file.
_METADATA = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}


def draw(source: Path, out: Path, progress: Progress, warn: Warn) -> None:
    """The suffix of `out` chooses its format. Raises `InputError` or `StorageError`."""
    kind = out.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"--out {out} names no format. End it in .svg, .png or .pdf.")
    check_folder(out.parent)
    picture = io.BytesIO()
    with (
        matplotlib.style.context(RC_PARAMS, after_reset=True),
        warnings.catch_warnings(record=True) as complaints,
    ):
        figure_of(source, progress, warn).savefig(picture, format=kind, metadata=_METADATA[kind])
    if complaints:  # Such as a letter that the font lacks, for every time that it is drawn.
        warn(str(complaints[0].message))
    write_atomic(out, picture.getvalue())
