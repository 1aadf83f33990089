"""A focusable frame with a title. Focus shows in its weight as well as its colour."""

from dosadi_tui.text.page import Entry
from dosadi_tui.text.spans import Line, Span, cut, fit, line, tinted, width_of, wrap
from dosadi_tui.ui.widgets.drawing import Drawing

_LIGHT, _HEAVY = tuple("╭╮╰╯─│"), tuple("┏┓┗┛━┃")


class Pane(Drawing, can_focus=True):
    DEFAULT_CSS = "Pane { width: 1fr; height: 1fr; }"

    def __init__(self, title: str = "", *, number: int = 0, id: str | None = None) -> None:
        super().__init__(id=id)
        self.title = title
        self.number = number
        self.framed = True

    def body(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def centred(self, text: str, width: int, height: int) -> list[Line]:
        """A body for when there is nothing to show, which says why in the sentences that fit."""
        lines = wrap(line(Span(text, "dim")), width - 4)
        if len(lines) > height and ". " in text:
            return self.centred(text.rpartition(". ")[0] + ".", width, height)
        if len(lines) > height == 1:
            return [line(" ", cut(line(Span(text, "dim")), width - 2))]
        above: list[Line] = [()] * max(0, (height - len(lines)) // 2)
        indent = max(1, (width - len(text)) // 2) if len(lines) == 1 else 2
        return above + [(Span(" " * indent), *spans) for spans in lines]

    def key_hint(self, action: str, does: str) -> Line:
        """The action's key and what it does, for the frame. A click on it runs the action."""
        key = Span(self.host.key_for(action), "accent strong", action)
        return line(key, Span(f" {does}", "", action))

    def status(self) -> Line:
        """Follows the title."""
        return ()

    def notes(self) -> tuple[Line, Line]:
        """The left and right ends of the bottom edge."""
        return (), ()

    def explain(self) -> list[Entry]:
        """What the help says about this pane."""
        return []

    def frame_tone(self) -> str:
        return "accent" if self.active else "border"

    def thumb(self) -> range:
        """The lines of the body beside which the right edge shows the scroll position."""
        return range(0)

    @property
    def active(self) -> bool:
        return self.screen.focused is self

    def watch_has_focus(self, _has_focus: bool) -> None:
        # Textual would match the whole stylesheet again here, and no rule of ours needs that.
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.framed or width < 6 or height < 3:
            return self.body(width, height)
        tone = self.frame_tone()
        top_left, top_right, low_left, low_right, flat, upright = _HEAVY if self.active else _LIGHT
        side, thumb = Span(upright, tone), Span("█", "accent" if self.active else "dim")
        body = self.body(width - 2, height - 2)[: height - 2]
        body += [()] * (height - 2 - len(body))
        beside = self.thumb()

        def edge(start: str, left: Line, right: Line, end: str) -> Line:
            left = (Span(" "), *cut(left, width - 6), Span(" ")) if left else ()
            right = (Span(" "), *right, Span(" ")) if right else ()
            if width_of(left) + width_of(right) > width - 4:
                right = ()
            rule = Span(flat * (width - 4 - width_of(left) - width_of(right)), tone)
            return (Span(start + flat, tone), *left, rule, *right, Span(flat + end, tone))

        onward = (Span("next pane ›", "accent", "next_pane"),) if self.has_class("zoomed") else ()
        return [
            edge(top_left, self._heading(), onward, top_right),
            *[
                (side, *fit(spans, width - 2), thumb if y in beside else side)
                for y, spans in enumerate(body)
            ],
            edge(low_left, *self.notes(), low_right),
        ]

    def _heading(self) -> Line:
        number = Span(f"{self.number} ", "accent") if self.number else ""
        title = tinted(line(self.title), "accent strong" if self.active else "strong")
        status = self.status()
        if not (self.title or status):
            return ()
        return line(number, title, Span(" · ", "dim") if status else "", status)
