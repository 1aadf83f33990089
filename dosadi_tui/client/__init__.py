"""Starting or finding a run's worker, and calling it."""
