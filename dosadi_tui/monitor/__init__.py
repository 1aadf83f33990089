"""The monitor: a folder for each screen, and `charts` and `dialogs` for what they share."""
