"""The table of actions. It feeds the keys, the footer, the help and the palette."""

from typing import TYPE_CHECKING

from dosadi_tui.ui.keymap import Action

if TYPE_CHECKING:
    from dosadi_tui.ui.base_app import Shell


def focus_actions(*titles: str) -> tuple[Action, ...]:
    """The digit keys, for the panes of the first screen in the order they are composed."""

    def focus(number: int, title: str) -> Action:
        def run(shell: "Shell") -> None:
            shell.go_to_pane(number - 1)

        return Action(f"pane_{number}", (str(number),), title, f"Go to {title}", "Panes", run=run)

    return tuple(focus(number, title) for number, title in enumerate(titles, 1))


LISTS = (
    Action("open", ("enter",), "Open", "Open the selected row", "Lists", 84),
    Action("back", ("escape",), "Back", "Clear the filter, unzoom or go back", "Lists", 85),
    Action("filter", ("/",), "Filter", "Filter by words and key:value terms", "Lists", 78),
    Action("down", ("down", "j"), "Down", "Next row", "Move"),
    Action("up", ("up", "k"), "Up", "Previous row", "Move"),
    Action("page_down", ("pagedown", "ctrl+d"), "Page down", "Next page", "Move"),
    Action("page_up", ("pageup", "ctrl+u"), "Page up", "Previous page", "Move"),
    Action("first", ("home", "g"), "First", "First row", "Move"),
    Action("last", ("end", "G"), "Last", "Last row", "Move"),
    Action("next_pane", ("tab", "right"), "Next pane", "Focus the next pane", "Move"),
    Action("previous_pane", ("shift+tab", "left"), "Previous pane", "Focus the one before", "Move"),
    Action("sort", ("s",), "Sort", "Sort by the next column", "Lists", 20),
    Action("reverse", ("S",), "Reverse", "Reverse the sort", "Lists"),
    Action("zoom", ("z",), "Zoom", "Give the pane the whole screen, and back", "Lists", 25),
    Action("follow", ("f",), "Follow", "Follow the newest row, or stop", "Lists", 28),
    Action("mark", ("m",), "Mark", "Mark a report read, or acknowledge an alert", "Lists", 45),
    Action("mark_all", ("M",), "Mark all", "Mark every row that the filter shows", "Lists"),
    Action("next_unread", ("n",), "Next unread", "Go to the next unmarked row", "Lists", 30),
    Action("raw", ("r",), "Raw", "Show the raw record, and back", "Lists", 40),
    Action("copy", ("y",), "Copy", "Copy the raw record to the clipboard", "Lists", 15),
)

LOCKDOWN = Action("lockdown", ("l",), "Lockdown", "Engage or lift the lockdown", "Run", 90)

APP = (
    Action("theme", ("T",), "Theme", "Pick a theme", "App"),
    Action("palette", (":", "ctrl+p"), "Menu", "Search every action", "App", 86),
    Action("suspend_app", ("ctrl+z",), "Shell", "Suspend; fg resumes", "App", in_dialogs=True),
    Action("help", ("?", "f1"), "Help", "Keys, and the focused pane's columns", "App", 100),
    Action("quit", ("q", "ctrl+q"), "Quit", "Quit; ctrl+c always does", "App", 99),
)
