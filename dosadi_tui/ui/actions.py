"""What an action is, and those that both apps have. Each app lists its own in one table.

That table feeds the keys, the footer, the help and the menu. An `AppAction` names the function
that carries it out. A plain `Action` goes to whatever offers it in `handlers`, from the focused
widget outwards to the app.
"""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

import attrs
from textual import events

App = TypeVar("App")


@attrs.frozen(eq=False)
class Action:
    name: str
    """As `keys.toml` knows it."""
    keys: tuple[str, ...]
    """The defaults: a character as typed (`G`, `?`), or a key's name (`space`, `ctrl+s`)."""
    label: str
    help: str
    group: str
    footer: int = 0
    """Above 0, it is in the footer; the higher, the longer it stays as room shrinks."""
    in_dialogs: bool = attrs.field(default=False, kw_only=True)
    """Whether it still reaches the app while a dialog is open."""


@attrs.frozen(eq=False)
class AppAction(Action, Generic[App]):
    run: Callable[[App], object] = attrs.field(kw_only=True)
    """It may be a coroutine function."""
    when: Callable[[App], bool] = attrs.field(default=lambda _: True, kw_only=True)
    run_asking: Callable[[App], object] | None = attrs.field(default=None, kw_only=True)
    """What a capital letter runs instead, which asks first: Caps Lock may have made the capital."""


Handler = Callable[[], object]
Handlers = dict[Action, Handler | None]
Keymap = Mapping[Action, tuple[str, ...]]
"""An app's actions in the order of its help, each with its keys after the user's rebinding."""


class Responder:
    """A widget, screen or app that carries out actions."""

    def handlers(self) -> Handlers:
        """What it can do just now. An action that is absent or None is passed outwards."""
        return {}


class TextEntry:
    """A widget that takes every key while `typing`, so that none of them reaches an action."""

    typing = False

    async def type_key(self, event: events.Key) -> None:
        raise NotImplementedError

    def paste_text(self, text: str) -> None:
        raise NotImplementedError


YES = ("y", "Y")
"""The key that answers a question. It is no action, and cannot be rebound."""

OPEN = Action("open", ("enter",), "Open", "Open the selected row", "Lists", 84)
BACK = Action("back", ("escape",), "Back", "Clear the filter, unzoom or go back", "Lists", 85)
FILTER = Action("filter", ("/",), "Filter", "Filter by words and key:value terms", "Lists", 78)
DOWN = Action("down", ("down", "j"), "Down", "Next row", "Move")
UP = Action("up", ("up", "k"), "Up", "Previous row", "Move")
PAGE_DOWN = Action("page_down", ("pagedown", "ctrl+d"), "Page down", "Next page", "Move")
PAGE_UP = Action("page_up", ("pageup", "ctrl+u"), "Page up", "Previous page", "Move")
FIRST = Action("first", ("home", "g"), "First", "First row", "Move")
LAST = Action("last", ("end", "G"), "Last", "Last row", "Move")
NEXT_PANE = Action("next_pane", ("tab", "right"), "Next pane", "Focus the next pane", "Move")
PREVIOUS_PANE = Action(
    "previous_pane", ("shift+tab", "left"), "Previous pane", "Focus the one before", "Move"
)
SORT = Action("sort", ("s",), "Sort", "Sort by the next column", "Lists", 20)
REVERSE = Action("reverse", ("S",), "Reverse", "Reverse the sort", "Lists")
ZOOM = Action("zoom", ("z",), "Zoom", "Give the pane the whole screen, and back", "Lists", 25)
FOLLOW = Action("follow", ("f",), "Follow", "Follow the newest row, or stop", "Lists", 28)
ACKNOWLEDGE = Action(
    "mark", ("m",), "Mark", "Mark a report read, or acknowledge an alert", "Lists", 45
)
ACKNOWLEDGE_ALL = Action(
    "mark_all", ("M",), "Mark all", "Mark every row that the filter shows", "Lists"
)
NEXT_UNREAD = Action(
    "next_unread", ("n",), "Next unread", "Go to the next unmarked row", "Lists", 30
)
RAW = Action("raw", ("r",), "Raw", "Show the raw record, and back", "Lists", 40)
COPY = Action("copy", ("y",), "Copy", "Copy the raw record to the clipboard", "Lists", 15)
LISTS = (
    OPEN,
    BACK,
    FILTER,
    DOWN,
    UP,
    PAGE_DOWN,
    PAGE_UP,
    FIRST,
    LAST,
    NEXT_PANE,
    PREVIOUS_PANE,
    SORT,
    REVERSE,
    ZOOM,
    FOLLOW,
    ACKNOWLEDGE,
    ACKNOWLEDGE_ALL,
    NEXT_UNREAD,
    RAW,
    COPY,
)

LOCKDOWN = Action(
    "lockdown", ("l", "L", "f9"), "Lockdown", "Lock down at once, or ask to lift it", "Run", 90
)

THEME = Action("theme", ("T",), "Theme", "Pick a theme", "App")
MENU = Action("palette", (":", "ctrl+p"), "Menu", "Search every action", "App", 86)
SUSPEND_APP = Action(
    "suspend_app", ("ctrl+z",), "Shell", "Suspend; fg resumes", "App", in_dialogs=True
)
REPAINT = Action(
    "repaint", ("ctrl+l",), "Repaint", "Paint the whole screen again", "App", in_dialogs=True
)
HELP = Action("help", ("?", "f1"), "Help", "Keys, and the focused pane's columns", "App", 100)
QUIT = Action("quit", ("q", "ctrl+q"), "Quit", "Quit; ctrl+c always does", "App", 99)
APP = (THEME, MENU, SUSPEND_APP, REPAINT, HELP, QUIT)
