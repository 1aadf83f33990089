"""The yardstick of `cockpit.py`: the least Textual app that repaints its screen at 10 Hz."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Bare(App[None]):
    frames = keys = 0

    def compose(self) -> ComposeResult:
        yield Static("Quit", id="key")
        yield Static(id="body")

    def on_mount(self) -> None:
        self.set_interval(0.1, self.repaint)

    def repaint(self) -> None:
        self.frames += 1
        width, height = self.size
        rows = (f"{self.frames + row:7} " * (width // 8 - 1) for row in range(height - 1))
        self.query_one("#body", Static).update("\n".join(rows))

    def on_key(self) -> None:
        self.keys += 1
        self.query_one("#key", Static).update(f"Quit {self.keys}")


if __name__ == "__main__":
    Bare().run()
