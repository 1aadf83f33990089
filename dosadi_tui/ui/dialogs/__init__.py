"""The dialogs that any app can open."""
