"""The compare screen's page: what came of a branch, and what was done differently in it."""

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.compare import Branching, Future
from dosadi_tui.text.curves import figure
from dosadi_tui.text.page import Entry, Link, Page, entry, grid, section
from dosadi_tui.text.spans import Line, Span, line
from sim.core.clock import short_when, when

OLD, NEW = "warn", "accent"
"""The tones of the replaced future, A, and of the branch, B."""
_MOST_COMMANDS = 200


def how_to_branch(monitor: Monitor) -> Page:
    steps = [
        ("go_to_day", "Go back to an earlier day."),
        ("act", "Do something else there: pin a target, fire a councillor, retune."),
        ("pause", "Let the branch run, and come back here."),
    ]
    intro = "There is no branch yet. A command given after a rewind starts one."
    rows = grid([(Span(monitor.key_for(action), "accent strong"), text) for action, text in steps])
    return Page("Compare", (entry(), entry(Span(intro, "strong")), entry(), *rows))


def differences_page(found: Branching) -> Page:
    parting = None if found.parts_at is None else Link("rewind", "", found.parts_at)
    settings = [
        Entry(line(f"{key}  ", Span(f"A {old}  ", OLD), Span(f"B {new}", NEW)), hang=2)
        for key, old, new in found.settings
    ]
    commands = [*_commands("A", OLD, found.replaced), *_commands("B", NEW, found.branch)]
    others = [
        entry(_name(number).capitalize(), link=Link("future", str(number)))
        for number in reversed(range(found.branches))
        if number != found.against
    ]
    ends = [
        (Span("A", OLD), f"{_name(found.against).capitalize()}, to {when(found.replaced.tick)}"),
        (Span("B", NEW), f"This, {_name(found.branches)}, at {when(found.branch.tick)}"),
    ]
    entries = (
        *_outcome(found),
        entry(Span("One seed is one sample: dosadi sweep tells an effect from luck.", "dim")),
        entry(found.verdict, link=parting),
        *grid(ends),
        *section("Take another for A", others),
        *section("Commands in only one", grid(commands), "None."),
        *section("Settings that differ", settings, "None."),
    )
    return Page("Differences", entries)


def _name(number: int) -> str:
    return f"branch {number}" if number else "the first run"


def _outcome(found: Branching) -> list[Entry]:
    unmet = next((pair for pair in found.series if pair.key == "unmet"), None)
    if not (unmet and unmet.means):
        return []
    a, b = (figure(mean, unmet.branch.unit, fine=True) for mean in unmet.means)
    label = Span("Unmet work since they parted: ", "strong")
    return [entry(label, Span(f"A {a}", f"{OLD} strong"), ", ", Span(f"B {b}", f"{NEW} strong"))]


def _commands(letter: str, tone: str, future: Future) -> list[tuple[Span, Span, Line]]:
    rows = [
        (
            Span(letter, tone),
            Span(short_when(tick), "dim"),
            line(text, Span("" if by == "operator" else f" ({by})", "dim")),
        )
        for tick, text, by in future.commands[:_MOST_COMMANDS]
    ]
    if (more := len(future.commands) - _MOST_COMMANDS) > 0:
        rows.append((Span(letter, tone), Span(""), line(Span(f"and {more:,} more", "dim"))))
    return rows
