"""The first screen, with its five panes."""
