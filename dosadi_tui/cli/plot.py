"""`dosadi plot`: a run, a sweep or a score as a figure."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.progress import progress_bar
from dosadi_tui.cli.values import path_option
from sim.core.extras import missing_extra
from sim.core.files import user_path

Source = Annotated[
    str,
    typer.Argument(
        help="A save, by path or by name, or the folder of an export, a sweep or a score.",
        autocompletion=options.complete_source,
    ),
]
Out = Annotated[Path, path_option(metavar="FILE", help="The figure: .svg, .png or .pdf.")]


def command(source: Source, out: Out, saves: options.Saves = None) -> None:
    """Draw a save, an export, a sweep or a score as a figure."""
    if find_spec("matplotlib") is None:
        raise missing_extra("plot", "plot")
    # A notebook names a back end that may be installed only there. Writing a file needs none.
    os.environ.pop("MPLBACKEND", None)
    from sim.lab.figures.drawing import draw
    from sim.storage.folders import saves_folder
    from sim.storage.opening import locate

    # A folder comes before a built-in scenario of its name, which could not be plotted anyway.
    path = user_path(source)
    if not os.path.isdir(path):  # noqa: PTH112 (`Path` raises for an impossible name)
        path = locate(source, saves_folder(saves))
    with progress_bar("Replaying", 100, "%") as show:
        replaced = draw(path, out, lambda part: show(100 * part), lambda text: warn([text]), saves)
    print(f"Wrote {out}")
    if replaced:
        tell(replaced)
