"""Turning what a terminal sends into keys, clicks and pastes. Everything else is dropped.

Textual's parser types out any sequence that it does not know, letter by letter, and raises at some
that it does. So the stream is cut into pieces here, and the parser is given one at a time.
"""

import re
from collections import deque

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message
from textual.messages import TerminalSupportsSynchronizedOutput

from dosadi_tui.ui.actions import YES

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_PIECE = re.compile(
    r"""(?P<text>[^\x00-\x08\x0e-\x1f]{256,})  # Nobody types this much at once.
      | [^\x1b]
      | \x1b[\]P_^X][^\x00-\x1f]*(?:\x07|\x1b\\)  # A report in words, such as the terminal's name.
      | \x1b\[M[^\x1b]{3}  # The mouse, in its oldest form.
      | \x1b\[\[[A-E]  # The Linux console's F1 to F5.
      | \x1b\[(?![M\[])[ -?]*[@-~]
      | \x1bO[ -?]*[@-~]
      | \x1b(?=\x1b)
      | \x1b[^\[\]OP_^X]  # Alt and a key.
      | (?P<unfinished>\x1b(?:[\]P_^X][^\x00-\x1f]*\x1b?|\[M[^\x1b]*|\[\[|[\[O][ -?]*)?\Z)
      | \x1b(?:[\]P_^X][^\x00-\x1f]*|\[M[^\x1b]*|\[\[|[\[O][ -?]*)  # It was broken off.
    """,
    re.VERBOSE,
)
_END_OF_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f]")
_WANTED = (
    events.Key,
    events.MouseEvent,
    events.AppFocus,
    events.AppBlur,
    TerminalSupportsSynchronizedOutput,
)
_LONGEST_PASTE = 4096
_LONGEST_SEQUENCE = 32
PAUSE_SECONDS = 0.1
"""After this much silence, a sequence that was begun is given up, and a lone escape is the key."""
_PASTE_PAUSE_SECONDS = 1.0
_FIRST_REPEAT_SECONDS = 1.0
_FASTEST_FINGERS_SECONDS = 0.01


class BurstKey(events.Key):
    """A key that came in a paste or as a repeat, or so fast that it may have."""


class Keyboard:
    """The reader that cuts a terminal's input into keys, clicks and pastes.

    `feed` it text as it arrives, and call `idle` whenever none has come for `PAUSE_SECONDS`.
    """

    def __init__(self) -> None:
        self._rest = ""
        self._arrived = 0.0
        self._paste: str | None = None
        self._bracketed = False
        self._recent: deque[tuple[str, float]] = deque(maxlen=2)
        self._held: list[Message] = []

    def feed(self, text: str, now: float) -> list[Message]:
        self._arrived = now
        found = self._cut(self._rest + text)
        last = self._recent[-1] if self._recent else ("", 0.0)
        found, self._held = self._flag_bursts(self._held + found), []
        if last[0] in YES and now - last[1] < _FIRST_REPEAT_SECONDS and _is_one_yes(found):
            # A key's first repeat comes late, like a second press. Only what follows tells.
            found, self._held = [], found
        return found

    def idle(self, now: float) -> list[Message]:
        found, self._held = self._held, []
        if self._paste is None:
            found += [events.Key("escape", "\x1b")] if self._rest == "\x1b" else []
        elif self._bracketed and now - self._arrived < _PASTE_PAUSE_SECONDS:
            return found
        else:
            found.append(events.Paste(self._paste))
        self._rest, self._paste = "", None
        return found

    def _cut(self, text: str) -> list[Message]:
        found: list[Message] = []
        self._rest, at = "", 0
        while at < len(text):
            if self._paste is not None:
                end, after = self._end_of_paste(text, at)
                self._paste = (self._paste + text[at:end])[:_LONGEST_PASTE]
                if after is None:
                    self._rest = text[end:]
                    break
                found.append(events.Paste(self._paste))
                self._paste, at = None, after
                continue
            piece = _PIECE.match(text, at)
            assert piece, "Every character begins a piece"
            at = piece.end()
            if piece["unfinished"]:
                long = len(piece[0]) > _LONGEST_SEQUENCE
                self._rest = piece[0][:_LONGEST_SEQUENCE] + piece[0][-1] if long else piece[0]
            elif piece["text"] or piece[0] == _PASTE_START:
                self._paste, self._bracketed = piece["text"] or "", not piece["text"]
            else:
                found += _parse(piece[0])
        return found

    def _end_of_paste(self, text: str, at: int) -> tuple[int, int | None]:
        """Where its text ends so far and, if it is over, where what follows begins."""
        if not self._bracketed:
            control = _END_OF_TEXT.search(text, at)
            return (control.start(), control.start()) if control else (len(text), None)
        if (end := text.find(_PASTE_END, at)) >= 0:
            return end, end + len(_PASTE_END)
        begun = text.rfind("\x1b", max(at, len(text) - len(_PASTE_END)))
        return len(text) if begun < 0 else begun, None

    def _flag_bursts(self, found: list[Message]) -> list[Message]:
        """Keys that came together, a repeat, and the third of three within one short pause."""
        keys = {at: e for at, e in enumerate(found) if isinstance(e, events.Key) and e.character}
        for at, event in keys.items():
            ages = {key: self._arrived - then for key, then in self._recent}
            lately = {key for key, age in ages.items() if age < PAUSE_SECONDS}
            rushed = any(age < _FASTEST_FINGERS_SECONDS for age in ages.values())
            if len(keys) > 1 or rushed or event.key in lately or len(lately) > 1:
                found[at] = BurstKey(event.key, event.character)
            self._recent.append((event.key, self._arrived))
        return found


def _is_one_yes(found: list[Message]) -> bool:
    return len(found) == 1 and type(found[0]) is events.Key and found[0].key in YES


def _parse(piece: str) -> list[Message]:
    if len(piece) > _LONGEST_SEQUENCE or (piece[0] == "\x1b" and piece[1:2] in tuple("]P_^X")):
        return []
    parser = XTermParser()
    try:
        found = list(parser.feed(piece))
        if not found and len(piece) <= 2 and piece[1:] not in ("[", "O"):
            found = list(parser.feed(""))  # The end of input makes it escape, or alt and a key.
    except (ValueError, ArithmeticError):
        return []
    return [event for event in found if isinstance(event, _WANTED)]
