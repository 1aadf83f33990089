"""The tuning screen, and its dialogs."""
