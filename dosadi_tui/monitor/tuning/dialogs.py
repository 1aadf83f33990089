"""Changing a setting or applying a preset, with what it would do shown first."""

import asyncio
from decimal import Decimal, InvalidOperation
from functools import partial

from textual.app import ComposeResult

from dosadi_tui.monitor.host import monitor_of
from dosadi_tui.protocol.tuning import (
    Change,
    PresetRow,
    PreviewRetune,
    Retune,
    RetunePreview,
    SettingRow,
)
from dosadi_tui.protocol.wire import WorkerGoneError
from dosadi_tui.text.page import Entry, Page, entry, grid
from dosadi_tui.text.spans import Line, Span, fit, join, line
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph, refusal
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.footer import hint
from dosadi_tui.ui.widgets.reader import Reader
from sim.core.errors import DosadiError, InputError
from sim.core.text import plural

_SECONDS_BETWEEN_PREVIEWS = 1.0
_PAIR_WIDTH = 14


def _pair(values: tuple[float, float], form: str) -> Line:
    now, then = (format(value, form).rjust(4) for value in values)
    if now == then:
        return fit(line(now), _PAIR_WIDTH)
    rises = values[1] > values[0]
    after = Span(f"{then} {'▲' if rises else '▼'}", "good strong" if rises else "warn strong")
    return fit(line(now, Span(" → ", "dim"), after), _PAIR_WIDTH)


def moves_weights(preview: RetunePreview) -> bool:
    return any(now != then for each in preview.weights for now, then in (each.usual, each.in_field))


def weight_entries(preview: RetunePreview) -> list[Entry]:
    rows = [
        (each.name, _pair(each.usual, ".2f"), _pair(each.in_field, ".2f"), _pair(each.share, ".0%"))
        for each in preview.weights
    ]
    table = grid(rows, head=("Councillor", "Vote weight", "In own field", "Share of the vote"))
    if preview.changes and not moves_weights(preview):
        return [*table, entry(Span("No vote weight changes at once.", "dim"))]
    return table


def change_entries(preview: RetunePreview) -> list[Entry]:
    if preview.refusal:
        return [entry(refusal(preview.refusal))]
    changes = [
        Entry(
            line(key, Span(f"  {now or 'not set'} → ", "dim"), Span(then, "accent strong")), hang=2
        )
        for key, now, then in preview.changes
    ]
    warnings = [entry(Span(f"▲ {text}", "warn")) for text in preview.warnings]
    return (changes or [entry(Span("The settings are like that already.", "dim"))]) + warnings


def nudged(text: str, way: int, choices: tuple[str, ...]) -> str:
    """The next of the choices, or a number changed by one in its last place."""
    if choices:
        at = choices.index(text) + way if text in choices else 0
        return choices[at % len(choices)]
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    place = number.as_tuple().exponent
    if not isinstance(place, int) or not -9 <= place <= 0 or number.adjusted() > 15:
        return text
    return f"{number + Decimal(way).scaleb(place):f}"


class _RetuneDialog(Dialog[None]):
    """Keeps the preview of `change` up to date, and applies it on enter."""

    DEFAULT_CSS = """
    _RetuneDialog > #box { width: 84; padding: 0 1; }
    _RetuneDialog Reader { height: 10; }
    _RetuneDialog Buttons { margin: 0; }
    """

    def __init__(self, heading: str) -> None:
        super().__init__(heading, accept="Apply")
        self.reader = Reader(empty="Working it out…")
        self.reader.can_focus = False
        self._stale = asyncio.Event()
        self._refused: tuple[Change, str] | None = None

    @property
    def change(self) -> Change:
        raise NotImplementedError

    def show_preview(self, preview: RetunePreview) -> None:
        raise NotImplementedError

    def show_entries(self, entries: list[Entry], room_taken: int) -> None:
        room = max(3, self.app.size.height - room_taken)
        self.reader.styles.height = min(room, len(entries) + 3)
        self.reader.show(Page("If applied", tuple(entries)))

    def on_mount(self) -> None:
        self._stale.set()
        self.set_interval(_SECONDS_BETWEEN_PREVIEWS, self._stale.set)
        self.run_worker(self._keep_previewing())

    def on_input_changed(self) -> None:
        self._stale.set()

    on_resize = on_input_changed

    async def _keep_previewing(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            try:
                preview = await monitor_of(self).call(PreviewRetune(change := self.change))
            except WorkerGoneError:
                return  # The app says so, and offers the autosave.
            except DosadiError as error:
                preview = RetunePreview(refusal=str(error))
            if self._refused and self._refused[0] == change:
                preview = preview._replace(refusal=self._refused[1])
            if change == self.change:
                self.show_preview(preview)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            actions.PAGE_DOWN: self.reader.do_page_down,
            actions.PAGE_UP: self.reader.do_page_up,
        }

    async def do_open(self) -> None:
        if self.submitted:
            return
        change = self.change
        try:
            with self.submitting():
                await monitor_of(self).call(Retune(change))
        except InputError as error:
            if self.app.screen is not self:
                raise
            self._refused = change, str(error)
            self._stale.set()
        else:
            self.close(None)


class ChangeSetting(_RetuneDialog):
    def __init__(self, setting: SettingRow) -> None:
        super().__init__(setting.key)
        self.setting = setting
        self.field = Field(setting.value)
        self._keys, self._outcome = Paragraph(), Paragraph()
        self.reader.display = setting.moves_weights

    def fields(self) -> ComposeResult:
        setting = self.setting
        default = f"default {setting.default}" if 0 < len(setting.default) < 40 else ""
        yield Paragraph(setting.doc)
        yield Paragraph(join([Span(text, "dim") for text in (setting.allowed, default) if text]))
        yield self.field
        yield self._keys
        yield self._outcome
        yield self.reader

    @property
    def change(self) -> Change:
        return Change(self.setting.key, self.field.value.strip())

    def show_preview(self, preview: RetunePreview) -> None:
        steps = self.change.typed != nudged(self.field.value.strip(), 1, self.setting.choices)
        up, down = ("Previous", "Next") if self.setting.choices else ("More", "Less")
        keys = line(hint("↑", up, "up"), hint("↓", down, "down")) if steps else ()
        warnings = [Span(f"▲ {text} ", "warn") for text in preview.warnings]
        self._keys.show(keys)
        self._outcome.show(refusal(preview.refusal) if preview.refusal else line(*warnings))
        self.show_entries(weight_entries(preview), room_taken=12)

    def handlers(self) -> Handlers:
        up = -1 if self.setting.choices else 1
        return super().handlers() | {
            actions.UP: partial(self._nudge, up),
            actions.DOWN: partial(self._nudge, -up),
        }

    def _nudge(self, way: int) -> None:
        self.field.value = nudged(self.field.value.strip(), way, self.setting.choices)
        self.set_focus(self.field)
        self.field.select_all()


class ApplyPreset(_RetuneDialog):
    def __init__(self, preset: PresetRow) -> None:
        super().__init__(f"Preset {preset.key}")
        self.preset = preset

    def fields(self) -> ComposeResult:
        yield Paragraph(self.preset.about)
        yield self.reader

    @property
    def change(self) -> Change:
        return Change(self.preset.key)

    def show_preview(self, preview: RetunePreview) -> None:
        self.show_entries(preset_entries(preview), room_taken=5)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            actions.UP: self.reader.do_up,
            actions.DOWN: self.reader.do_down,
        }


def preset_entries(preview: RetunePreview) -> list[Entry]:
    if preview.refusal or not preview.changes:
        return change_entries(preview)
    count = entry(Span(f"It changes {plural(len(preview.changes), 'setting')}", "accent strong"))
    weights = [*weight_entries(preview), entry()] if moves_weights(preview) else []
    return [*weights, count, *change_entries(preview)]
