"""The terminal that an app needs. This is imported before Textual is."""

import codecs
import io
import os
import sys
import unicodedata

CONSOLE_GLYPHS = str.maketrans(
    "╭╮╰╯┏┓┗┛━┃▁▂▃▅▆▇▶◀●○◆…›‖×✕✓▲▼↑↓←→–−□☼☾▸▾“”³—�",
    '┌┐└┘╔╗╚╝═║__▄▄██><*o#~>║xx√^v^v<>--o*)>v""3-?',
)
"""The Linux console's fonts hold little more than code page 437."""
_ASCII_GLYPHS = str.maketrans(
    "┌┐└┘┤┬┴┼╔╗╚╝─═│║▄█▌░■≡≤√±·»├²",
    "++++++++++++-=||o#>.#=<v+.>+2",
)


def has_terminal() -> bool:
    """Textual reads its keys from standard input, and paints on standard error."""
    return all(map(os.isatty, (0, 1, 2)))


def why_no_terminal() -> str:
    streams = ("stdin", "stdout", "stderr")
    elsewhere = [name for number, name in enumerate(streams) if not os.isatty(number)]
    if len(elsewhere) == len(streams):
        return "The monitor needs a terminal, and this is none."
    return (
        f"The monitor needs a terminal on {' and '.join(elsewhere)} too. Leave out the redirection."
    )


def terminal_encoding() -> str:
    return codecs.lookup(sys.__stderr__.encoding if sys.__stderr__ else "utf-8").name


def is_linux_console() -> bool:
    return os.environ.get("TERM") == "linux"


def has_braille() -> bool:
    return terminal_encoding() == "utf-8" and not is_linux_console()


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """A stand-in of the same width, for a character that the terminal's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start]
    near = lacking.translate(CONSOLE_GLYPHS).translate(_ASCII_GLYPHS)
    cells = 2 if unicodedata.east_asian_width(lacking) in "WF" else 1
    return near if near.isascii() else "?" * cells, error.start + 1


def prepare_terminal() -> None:
    if os.environ.get("NO_COLOR") == "":  # By its convention that is unset; not so to Textual.
        del os.environ["NO_COLOR"]
    if isinstance(sys.__stderr__, io.TextIOWrapper):
        codecs.register_error("nearest_ascii", _nearest_ascii)
        sys.__stderr__.reconfigure(errors="nearest_ascii")
