"""A debrief as a page, for the screen and for the command line alike."""

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Line, Span, line
from sim.core.numbers import share
from sim.debrief.report import HOW_WORTH_IS_FOUND, Debrief, Decision

_BAR_WIDTH = 20


def debrief_page(debrief: Debrief, weighing: Line = ()) -> Page:
    """Each decision links to its moment. `weighing` stands in for them until they are known."""
    entries = [entry(Span(f"{debrief.headline}. ", "accent strong"), debrief.sentence)]
    entries += [entry(Span(note, "warn")) for note in debrief.notes]
    told = [each for at, one in enumerate(debrief.decisions) for each in _account(at, one)]
    none = "There was no surge, stop or dismissal."
    entries += section(
        "Decisions, the dearest first", [entry(weighing)] if weighing else told[1:], none
    )
    whole = debrief.unmet_percent
    causes = [
        (cause, f"{part:.2f}%", meter(share(part, whole), _BAR_WIDTH))
        for cause, part in debrief.causes
    ]
    total = [(Span("All", "strong"), f"{whole:.2f}%", "")] if causes else []
    entries += section("Unmet work by cause", grid([*causes, *total], right=[1]))
    if debrief.decisions:
        entries += [entry(), entry(Span(HOW_WORTH_IS_FOUND, "dim"))]
    return Page(f"Debrief of {debrief.title}", tuple(entries))


def _account(number: int, decision: Decision) -> list[Entry]:
    tone = {"gain": "good", "cost": "bad", "unclear": "dim"}[decision.effect]
    verdict = Span(f" · {decision.verdict}", tone)
    link = Link("decision", str(number), decision.tick)
    return [
        Entry(),
        Entry(line(Span(decision.heading, "strong"), verdict), link),
        *facts(*decision.facts),
    ]
