"""What the screen says of the user's own code and language models."""

from dosadi_tui.text.page import Page, entry
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.worker.session import Session


def held_up(session: Session) -> Line:
    """What replaces the headline while the clock stands still for an outside answer."""
    sim = session.sim
    if sim.view.lockdown and sim.overseer not in sim.minds:  # Nobody else is asked in one.
        return ()
    if session.failure:
        return line(Span(f"✕ {session.failure}", "bad strong"))
    if waiting := session.waiting:
        return join([Span(f"… Waiting for {waiting.whom}", "warn strong"), f"{waiting.seconds} s"])
    return ()


def traceback_page(session: Session) -> Page | None:
    if not (session.failure and session.failure.frames):
        return None
    frames = map(entry, session.failure.frames.splitlines())
    mend = entry(Span("An edit to your file takes effect at a load or a restart.", "dim"))
    return Page("Paused by an exception", (*frames, entry(), mend))


def llm_usage(session: Session) -> str:
    used = session.sim.minds.budget.used
    return str(used) if used.calls else ""
