"""The debrief of a run: its grade, and what each decision was worth, found by playing it again."""
