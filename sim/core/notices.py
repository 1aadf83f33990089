"""Something to tell the user."""

from typing import Literal, NamedTuple

Severity = Literal["information", "warning", "error"]


class Notice(NamedTuple):
    text: str
    severity: Severity = "information"
