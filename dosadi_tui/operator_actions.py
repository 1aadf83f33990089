"""The rows of the action table for the operator's hand and the further screens."""

from dosadi_tui.keymap import Action

OPERATOR: tuple[Action, ...] = ()
