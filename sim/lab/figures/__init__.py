"""Figures of a run, a sweep or a score. They need matplotlib, which is the extra `plot`."""
