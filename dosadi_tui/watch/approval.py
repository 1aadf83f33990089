"""The question about a held tool call, which shows all of its arguments."""

from textual.app import ComposeResult

from dosadi_tui.text.page import Page, entry
from dosadi_tui.text.spans import Span, line
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.dialogs.questions import ConfirmByKey
from dosadi_tui.ui.widgets.reader import Reader
from sim.core.text import plural
from sim.supervision.approvals import HeldCall, spelled_out

DENY = Action("deny", ("d", "D"), "Deny", "Refuse the tool call that is shown", "Run")
_LONGEST_PIECE = 2000
"""A span shows no more than this, so a longer line goes on in the next."""


class ApprovalQuestion(ConfirmByKey):
    """Answers True for a lone `y`, False to deny the call, and None to leave it waiting."""

    DEFAULT_CSS = """
    ApprovalQuestion > #box { width: 100; }
    ApprovalQuestion Reader { height: 50vh; }
    """

    def __init__(self, call: HeldCall) -> None:
        question = line(f"{call.task} wants to run ", Span(spelled_out(call.tool), "strong"))
        super().__init__(f"Approve call {call.id}?", question, "Approve", cancel="Later")
        self.buttons.insert(1, (DENY.name, DENY.label))
        pieces = [
            entry(text[at : at + _LONGEST_PIECE])
            for text in call.lines()
            for at in range(0, len(text) or 1, _LONGEST_PIECE)
        ]
        title = f"Arguments, {plural(len(call.arguments), 'character')}"
        self._reader = Reader(Page(title, tuple(pieces)))

    def fields(self) -> ComposeResult:
        question, *rest = super().fields()
        yield from (question, self._reader, *rest)

    def handlers(self) -> Handlers:
        return super().handlers() | {DENY: lambda: self.close(False)}
