"""The terminal that an app needs. This is imported before Textual is."""

import io
import os
import sys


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


def prepare_terminal() -> None:
    # Smooth scrolling has the mouse reported in pixels, and Textual divides by zero where a
    # terminal gives its size as 0 by 0 of them. Our lists scroll by whole rows anyway.
    os.environ.setdefault("TEXTUAL_SMOOTH_SCROLL", "0")
    if os.environ.get("NO_COLOR") == "":  # By its convention that is unset; not so to Textual.
        del os.environ["NO_COLOR"]
    if isinstance(sys.__stderr__, io.TextIOWrapper):
        sys.__stderr__.reconfigure(errors="replace")  # For a terminal that is not UTF-8.
