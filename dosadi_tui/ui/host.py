"""The app as its screens and widgets see it. `BaseApp` has the methods' documentation."""

from collections.abc import Awaitable
from typing import Any, Protocol, TypeVar, cast

from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from dosadi_tui.text.page import Entry
from dosadi_tui.ui.actions import Action, AppAction, Handler, Keymap
from dosadi_tui.ui.palette import Palette
from dosadi_tui.ui.themes import Theme
from sim.core.notices import Notice, Severity

T = TypeVar("T")


class Host(Protocol):
    palette: Palette
    keymap: Keymap
    messages: list[Notice]

    @property
    def focused(self) -> Widget | None: ...
    @property
    def screen(self) -> Screen[object]: ...

    def push_screen(self, screen: Screen[Any], /) -> Awaitable[None]: ...
    def ask(self, dialog: Screen[T | None]) -> Awaitable[T | None]: ...
    def go_home(self) -> None: ...
    def go_to_pane(self, at: int) -> None: ...

    def on_offer(self, screen: Screen[Any] | None = None) -> dict[Action, Handler]: ...
    def perform(self, name: str) -> None: ...
    def run_handler(self, work: Handler) -> None: ...
    def key_for(self, name: str) -> str: ...
    def label(self, action: Action) -> str: ...
    def more_help(self) -> list[Entry]: ...
    def redraw_footer(self) -> None: ...

    def say(self, text: str, severity: Severity = "information") -> None: ...
    def forget(self, *messages: Notice) -> None: ...
    def show_messages(self) -> None: ...
    def copy(self, text: str) -> None: ...
    def use_theme(self, theme: Theme) -> None: ...


def host_of(node: DOMNode) -> Host:
    return cast(Host, node.app)


def pane_actions(*titles: str) -> list[Action]:
    """The digit keys, for the panes of the first screen in the order in which they are composed."""

    def focus(number: int, title: str) -> AppAction[Host]:
        return AppAction(
            f"pane_{number}",
            (str(number),),
            title,
            f"Go to {title}",
            "Panes",
            run=lambda host: host.go_to_pane(number - 1),
        )

    return [focus(number, title) for number, title in enumerate(titles, 1)]
