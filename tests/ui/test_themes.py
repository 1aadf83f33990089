import itertools

import pytest

from dosadi_tui.ui.palette import Palette
from dosadi_tui.ui.themes import choose_theme, read_theme, remember_theme, shipped_folder
from sim.core.errors import InputError

SHIPPED = sorted(shipped_folder().glob("*.toml"))
TEXT_TONES = ("", "dim", "accent", "good", "warn", "bad")
GROUNDS = ("", "bar", "selected", "changed", "chip", "alarm")


def luminance(color):
    """As WCAG 2 defines it."""
    parts = [part / 255 for part in color.get_truecolor()]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(style):
    darker, lighter = sorted((luminance(style.color), luminance(style.bgcolor)))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_promised_themes_are_shipped():
    assert {"dark", "light", "high-contrast", "colorblind"} < {path.stem for path in SHIPPED}


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_every_tone_is_legible_on_every_ground(path):
    palette = Palette(read_theme(path))
    tones = [" ".join(pair) for pair in itertools.product(TEXT_TONES, GROUNDS)]
    assert {tone: ratio for tone in tones if (ratio := contrast(palette.style(tone))) < 4.5} == {}


@pytest.mark.parametrize("limit", [{"plain": True}, {"colorless": True}])
def test_with_few_colours_or_none_the_cursor_is_reversed(limit):
    palette = Palette(read_theme(SHIPPED[0]), **limit)
    assert palette.style("selected").reverse
    assert palette.style("alarm") != palette.style("bar")


def test_a_users_theme_needs_only_what_differs_and_may_be_saved_by_any_editor(config):
    text = '\ufeffdark = false\r\n[colors]\r\naccent = "#A0C"\r\n'
    (config / "themes" / "Mine.TOML").write_bytes(text.encode())
    theme, complaint = choose_theme("MINE")
    assert (theme.colors.accent, complaint) == ("#AA00CC", "")
    assert theme.colors.background == choose_theme("light")[0].colors.background


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[colors", "not valid TOML"),
        ('[colors]\naccent = "blue"', "colors.accent"),
        ('[colors]\nacent = "#fff"', "Did you mean 'accent'"),
        ("colours = 1", "Did you mean 'colors'"),
        ("colors = 1", "must be a table"),
        ('dark = "yes"', "true or false"),
        ("a = " + "[" * 5000, "mine.toml"),
        ("#" * 70_000, "over the limit"),
    ],
    ids=range(8),
)
def test_a_broken_theme_gives_one_message_and_the_default(config, text, told):
    (config / "themes" / "mine.toml").write_text(text)
    theme, complaint = choose_theme("mine")
    assert theme.name == "dark"
    assert told in complaint
    assert "mine.toml" in complaint


def test_an_unknown_theme_is_bad_input():
    with pytest.raises(InputError, match="Did you mean 'light'"):
        choose_theme("lihgt")


def test_the_choice_is_remembered_but_a_flag_wins():
    remember_theme("paper")
    assert choose_theme(None)[0].name == "paper"
    assert choose_theme("light")[0].name == "light"


def test_a_remembered_theme_that_was_deleted_does_not_stop_the_start():
    remember_theme("gone")
    theme, complaint = choose_theme(None)
    assert theme.name == "dark"
    assert "'gone'" in complaint
