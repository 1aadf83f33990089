"""How every figure looks: the width of a printed page, in colours that nobody confuses."""

from collections.abc import Iterator
from itertools import cycle, product
from typing import NamedTuple

from matplotlib.figure import Figure

from sim.core.text import printable

# Okabe and Ito's palette, without its yellow, which is too faint on paper.
BLUE, VERMILION = "#0072B2", "#D55E00"
COLOURS = (BLUE, "#E69F00", "#009E73", VERMILION, "#56B4E9", "#CC79A7")
INK, GREY, PALE = "#222222", "#808080", "#D9D9D9"
PAGE_INCHES = 7.0

RC_PARAMS = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#EBEBEB",
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    "savefig.dpi": 300,
    # A name with two dollar signs in it is no formula.
    "text.parse_math": False,
    # Words stay text that an editor or a publisher can work with.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    # The same results give the same file.
    "svg.hashsalt": "dosadi",
}

_DASHES = ((), (5, 1.5), (1, 1), (5, 1, 1, 1), (2.5, 1), (5, 1, 1, 1, 1, 1))
_LONGEST_TITLE = 110


class Pen(NamedTuple):
    """Lines differ in their dashes too, so that they can be told apart in black and white."""

    colour: str
    dashes: tuple[float, ...]


def pens() -> Iterator[Pen]:
    """The first six differ in both ways, and the first 36 in one at least."""
    count = len(COLOURS)
    for shift, at in cycle(product(range(count), repeat=2)):
        yield Pen(COLOURS[at], _DASHES[(at + shift) % count])


def new_figure(title: str, inches_high: float) -> Figure:
    figure = Figure((PAGE_INCHES, inches_high), layout="constrained")
    figure.suptitle(printable(title, _LONGEST_TITLE), x=0.01, ha="left", size=9, weight="bold")
    return figure


def add_note(figure: Figure, text: str) -> None:
    """How to read the figure, beneath it."""
    figure.supxlabel(text, x=0.01, ha="left", size=7, color=INK)
