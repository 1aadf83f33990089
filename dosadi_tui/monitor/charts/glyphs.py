"""The signs for what happened, on the timeline and beneath a plot."""

from dosadi_tui.text.spans import Span

# Later ones are drawn over earlier ones.
GLYPHS = {
    "command": Span("◆", "accent"),
    "trouble": Span("▲", "warn"),
    "shock": Span("▲", "warn"),
    "firing": Span("✕", "bad"),
    "quarantine": Span("≡", "warn"),
    "lockdown": Span("■", "bad"),
}
