import random

import pytest
from textual import events

from dosadi_tui.ui.keyboard import BurstKey, Keyboard


def read(*arrivals):
    """What texts that arrive at these times come to. A key of a burst is given a star."""
    keyboard, found, before = Keyboard(), [], 0
    for at, text in (*arrivals, (99, "")):
        found += keyboard.idle(at) if at - before >= 0.1 else []
        found += keyboard.feed(text, at) if text else []
        before = at
    return [
        e.key + "*" * isinstance(e, BurstKey)
        if isinstance(e, events.Key)
        else getattr(e, "text", type(e).__name__)
        for e in found
    ]


def bit_by_bit(text, every=0.001, start=1):
    return [(start + n * every, character) for n, character in enumerate(text)]


@pytest.mark.parametrize(
    ("sent", "key"),
    [
        ("\x1b", "escape"),
        ("\x1b[A", "up"),
        ("\x1bOP", "f1"),
        ("\x1b[20~", "f9"),
        ("\x1b[[A", "f1"),
        ("\x1b[Z", "shift+tab"),
        ("\x1b[108;;108u", "l"),
        ("\x1bl", "alt+l"),
        ("\x13", "ctrl+s"),
        ("\x1b[<0;5;5M", "MouseDown"),
        ("\x1b[200~a\x1b[Aq\x1b[201~", "a\x1b[Aq"),
        ("\x1b[200~never ended", "never ended"),
    ],
)
def test_keys_clicks_and_pastes_are_read_whole_or_bit_by_bit(sent, key):
    assert read((1, sent)) == read(*bit_by_bit(sent)) == [key]


@pytest.mark.parametrize(
    "report",
    [
        "\x1b[48;30;100;0;0t",
        "\x1b[?62;22c",
        "\x1b[0 q",
        "\x1bP1$r2 q\x1b\\",
        "\x1b]11;rgb:dddd/0000/ffff\x07",
        f"\x1b]52;c;{'q' * 500}\x1b\\",
        "\x1b[Mq!l",
        "\x1b[<0;-;M",
        f"\x1b[<0;{'9' * 400};1M",
        "\x1b[99999999999u",
        "\x1b[1:2;3u",
        "\x1b[<35;5",
    ],
)
def test_a_report_that_is_unasked_or_broken_is_dropped(report):
    assert read((1, report), (2, "l")) == read(*bit_by_bit(report), (5, "l")) == ["l"]


def test_only_a_y_by_itself_is_no_burst():
    assert read((1, "l"), (1.03, "y")) == ["l", "y"]
    assert read((1, "y"), (1.3, "y")) == ["y", "y"]
    held = [(2, "y"), *bit_by_bit("yyy", 0.03, 2.5)]
    assert read(*held) == ["y", "y*", "y*", "y*"]
    for pasted in ([(1, "ly")], [(1, "yes")], bit_by_bit("ly"), bit_by_bit("only", 0.03)):
        assert [key for key in read(*pasted) if key[0] == "y"] == ["y*"]


def test_a_huge_paste_is_one_short_paste_with_brackets_or_without():
    chunks = bit_by_bit(["quit " * 800] * 100)
    bracketed = read((1, "\x1b[200~"), *chunks, (1.1, "\x1b[201~"), (2, "l"))
    assert read(*chunks, (2, "l")) == bracketed == [("quit " * 900)[:4096], "l"]


@pytest.mark.slow
def test_after_any_text_the_next_key_is_read():
    rng = random.Random(1)
    parts = [*"\x1b\x1b\x1b[[]OPM<;:?09~umt\\\x07\x00д ", "\x1b[200~", "\x1b[201~", "\x1b[<"]
    for _ in range(500):
        noise = ["".join(rng.choices(parts, k=rng.randrange(1, 9))) for _ in range(3)]
        assert read(*bit_by_bit(noise), (3, "l"))[-1] == "l"
