"""The base of our widgets: say what each line holds, and only lines that changed are painted."""

from rich.cells import cell_len
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from dosadi_tui.text.spans import Line
from dosadi_tui.ui.actions import LOCKDOWN, Responder
from dosadi_tui.ui.host import Host, host_of

_LEFT_BUTTON = 1


class Drawing(Widget, Responder):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._drawn: list[Line] = []
        self._drawn_size = (0, 0)

    @property
    def host(self) -> Host:
        return host_of(self)

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """With `height: auto`, it is as tall as what it draws."""
        return len(self.draw(width, 0))

    def redraw(self) -> None:
        """Call after anything that `draw` reads has changed."""
        if not self.is_mounted:
            return
        before = self._drawn
        self._draw_now()
        after = self._drawn
        if len(before) != len(after):
            self.refresh()
        elif changed := [y for y, spans in enumerate(after) if spans != before[y]]:
            self.refresh(*[Region(0, y, self._drawn_size[0], 1) for y in changed])

    def _draw_now(self) -> None:
        width, height = self._drawn_size = self.size
        lines = self.draw(width, height)[:height] if width and height else []
        self._drawn = lines + [()] * (height - len(lines))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._drawn_size:
            self._draw_now()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        spans = self._drawn[y] if y < len(self._drawn) else ()
        return self.host.palette.strip(spans, self._drawn_size[0])

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if event.button != _LEFT_BUTTON:
            return
        if at is None or at.y >= len(self._drawn) or self.screen is not self.app.screen:
            return
        edge = 0
        for span in self._drawn[at.y]:
            edge += cell_len(span.text)
            if at.x < edge:
                if span.action == LOCKDOWN.name and event.chain > 1:
                    return  # The first click has thrown the switch.
                if span.action:
                    self.host.perform(span.action)
                    return
                break
        self.clicked(at.x, at.y, double=event.chain > 1)

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        """A click that hit no span with an action."""
