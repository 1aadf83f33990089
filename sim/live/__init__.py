"""A run in progress: advancing in slices, autosaves, checkpoints, rewinding and comparing."""
