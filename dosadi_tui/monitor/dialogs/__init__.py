"""The dialogs that open over any screen of the monitor."""
