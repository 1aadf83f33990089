"""The palette: how a theme, and what the terminal can do, turn spans into something to paint."""

from functools import lru_cache

from rich.color import Color, blend_rgb
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.theme import Theme as TextualTheme

from dosadi_tui.text.spans import Line
from dosadi_tui.ui.themes import Theme
from sim.core.text import printable

_FAINT = 0.5
_BARE_TONES = {"dim", "strong", "accent", "good", "warn", "bad", "border"}
"""The tones in which a space looks like any other space."""


class Palette:
    """A theme's style for each tone.

    `plain` is for terminals with 16 colours or none, where two dark grounds look alike.
    """

    def __init__(self, theme: Theme, *, plain: bool = False, colorless: bool = False) -> None:
        self.theme = theme
        colors = theme.colors
        self.blends = not (plain or colorless)
        self._tones = {
            "": Style(color=colors.text, bgcolor=colors.background),
            "strong": Style(bold=True),
            "dim": Style(color=colors.dim),
            "border": Style(color=colors.border),
            "accent": Style(color=colors.accent),
            "good": Style(color=colors.good),
            "warn": Style(color=colors.warn),
            "bad": Style(color=colors.bad),
            "bar": Style(bgcolor=colors.bar),
            "selected": Style(bgcolor=colors.selection),
            "changed": Style(bgcolor=colors.selection, bold=True),
            "chip": Style(color=colors.background, bgcolor=colors.accent, bold=True),
            "match": Style(color=colors.accent, bold=True, underline=True),
            "alarm": Style(color=colors.background, bgcolor=colors.bad, bold=True),
        }
        if plain or colorless:
            inverse = self._tones[""] + Style(reverse=True)
            self._tones |= {
                "border": Style(color=colors.dim),
                "bar": Style(),
                "selected": inverse,
                "changed": Style(bold=True, underline=True),
                "chip": inverse + Style(bold=True),
                "match": Style(bold=True, underline=True),
            }
            self._tones |= _basic_colors(theme.dark)
        if colorless:
            self._tones |= dict.fromkeys(("dim", "border", "accent", "good", "warn"), Style())
            self._tones |= {"bad": Style(bold=True), "alarm": self._tones["chip"]}
        self.style = lru_cache(512)(self._style)

    def _style(self, tone: str) -> Style:
        words = tone.split()
        style = Style.combine([self._tones[word] for word in ("", *words) if word != "faint"])
        if "faint" in words and self.blends and style.color and style.bgcolor:
            mixed = blend_rgb(style.color.get_truecolor(), style.bgcolor.get_truecolor(), _FAINT)
            style += Style(color=Color.from_triplet(mixed))
        return style

    def strip(self, spans: Line, width: int) -> Strip:
        """Exactly `width` cells, in as few segments as possible: each costs time to paint."""
        runs: list[tuple[str, list[str]]] = []
        for text, tone, _ in spans:
            gap = not tone and text.isspace() and runs and runs[-1][0] in _BARE_TONES
            if gap or (runs and runs[-1][0] == tone):
                runs[-1][1].append(text)
            elif text:
                runs.append((tone, [text]))
        segments = [Segment(printable("".join(texts)), self.style(tone)) for tone, texts in runs]
        return Strip(segments).adjust_cell_length(width, self.style(""))


def _basic_colors(dark: bool) -> dict[str, Style]:
    """Pure hues, since the nearest of 16 colours to a soft one is usually grey.

    On white, a warning is magenta: the yellow of most terminals cannot be read there.
    """
    accent, good, warn, bad = (
        ("#55ffff", "#55ff55", "#ffff55", "#ff5555")
        if dark
        else ("#0000aa", "#00aa00", "#aa00aa", "#aa0000")
    )
    return {
        "accent": Style(color=accent),
        "good": Style(color=good),
        "warn": Style(color=warn),
        "bad": Style(color=bad),
        "alarm": Style(color="#ffffff", bgcolor="#aa0000", bold=True),
    }


def textual_theme(theme: Theme, name: str) -> TextualTheme:
    """The same colours for Textual's own widgets: fields and the frames of dialogs."""
    colors = theme.colors
    return TextualTheme(
        name,
        primary=colors.accent,
        secondary=colors.dim,
        accent=colors.accent,
        success=colors.good,
        warning=colors.warn,
        error=colors.bad,
        foreground=colors.text,
        background=colors.background,
        surface=colors.background,
        panel=colors.bar,
        dark=theme.dark,
        variables={
            "text": colors.text,
            "text-muted": colors.dim,
            "text-disabled": colors.dim,
            "border-blurred": colors.border,
            "input-selection-background": colors.selection,
        },
    )
