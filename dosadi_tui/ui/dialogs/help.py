"""The help: the focused pane's columns, and every key."""

from dosadi_tui.text.page import Entry, Page, entry, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.host import Host
from dosadi_tui.ui.keymap import keys_file, keys_label
from dosadi_tui.ui.widgets.pane import Pane


def help_page(host: Host) -> Page:
    entries: list[Entry] = []
    pane = host.focused
    if isinstance(pane, Pane) and (explained := pane.explain()):
        entries += section(pane.title, explained)[1:]
    rows = grid([(_keys(keys), Span(a.name, "dim"), a.help) for a, keys in host.keymap.items()])
    for group in dict.fromkeys(action.group for action in host.keymap):
        own = [row for row, a in zip(rows, host.keymap, strict=True) if a.group == group]
        entries += section(f"Keys: {group}", own)
    mouse = "A click selects, and a double click opens. Column titles and footer keys click too."
    rebind = f'Write lines such as lockdown = "f2" in {keys_file()}'
    entries += section("Mouse", [entry(mouse)]) + section("Your own keys", [entry(rebind)])
    return Page("Help", (*entries, *host.more_help()))


def _keys(keys: tuple[str, ...]) -> Span:
    return Span(keys_label(keys), "accent") if keys else Span("menu", "dim")
