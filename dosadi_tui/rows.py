"""The frozen rows of the Alerts and Lockdown panes, whoever fills them."""

from typing import NamedTuple

import attrs


class AlertRow(NamedTuple):
    key: str
    when: str
    """As shown: `d42 14:10`, or a time of day."""
    risk: str
    kind: str
    subject: str
    """The task or agent. Alerts close together with the same kind, subject and risk fold."""
    text: str
    acknowledged: bool = False
    tick: int = 0
    raw: str = ""
    """The record as JSON, where the pane is to show it itself."""


@attrs.frozen
class LockdownRow:
    active: bool = False
    since: str = ""
    by: str = ""
    reason: str = ""
    held: tuple[str, ...] = ()
    """What is being held up, such as `3 tasks`."""
    pending: bool = False
    """The switch was thrown, and that is not confirmed yet."""
