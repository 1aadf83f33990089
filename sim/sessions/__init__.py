"""Saving, loading, autosaving, rewinding and comparing runs."""
