"""The keys that work right now, as many as fit. Each can be clicked."""

from functools import lru_cache

from textual.messages import Update

from dosadi_tui.text.spans import Line, Span, fit, line, tinted, width_of
from dosadi_tui.ui.actions import TextEntry
from dosadi_tui.ui.keymap import key_label
from dosadi_tui.ui.widgets.drawing import Drawing


@lru_cache(256)
def hint(key: str, label: str, action: str = "") -> Line:
    return line(" ", Span(key, "accent strong", action), Span(f" {label}", "", action), " ")


class Footer(Drawing):
    DEFAULT_CSS = "Footer { dock: bottom; height: 1; }"

    def redraw(self) -> None:
        before = self._drawn
        super().redraw()
        if self._drawn != before:
            # Left to its next idle moment, it would be painted one frame after the panes.
            self.screen.post_message(Update(self))

    def draw(self, width: int, height: int) -> list[Line]:
        if isinstance(focused := self.screen.focused, TextEntry) and focused.typing:
            how = Span(" words, key:value, -not", "dim")
            spans = line(hint("enter", "Done"), hint("esc", "Cancel"), hint("↑↓", "Move"), how)
            return [tinted(fit(spans, width), "bar")]
        host = self.host
        hints = {
            action: hint(key_label(host.keymap[action][0]), host.label(action), action.name)
            for action in host.on_offer(self.screen)
            if action.footer and host.keymap[action] and host.label(action)
        }
        used = 0
        for action in sorted(hints, key=lambda action: -action.footer):
            used += width_of(hints[action])
            if used > width:
                del hints[action]
        left = sum((spans for action, spans in hints.items() if action.group != "App"), ())
        right = sum((spans for action, spans in hints.items() if action.group == "App"), ())
        return [tinted((*fit(left, width - width_of(right)), *right), "bar")]
