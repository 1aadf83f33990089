"""Something to tell the user. The screen imports this too, so it must not import the engine."""

from typing import Literal, NamedTuple

Severity = Literal["information", "warning", "error"]


class Notice(NamedTuple):
    text: str
    severity: Severity = "information"
