"""The stand-ins for glyphs that a terminal lacks."""

import codecs
from pathlib import Path

from dosadi_tui.ui.terminal import CONSOLE_GLYPHS, _nearest_ascii

SOURCES = (Path(__file__).parents[2] / "dosadi_tui").rglob("*.py")


def test_every_glyph_of_the_screen_has_a_stand_in_on_the_console_and_in_ascii():
    codecs.register_error("nearest_ascii", _nearest_ascii)
    glyphs = {glyph for path in SOURCES for glyph in path.read_text("utf-8")} - {"?", "�"}
    assert "▸" in glyphs
    assert {g for g in glyphs if not g.translate(CONSOLE_GLYPHS).encode("cp437", "ignore")} == set()
    assert {g for g in glyphs if g.encode("ascii", "nearest_ascii") == b"?"} == set()
