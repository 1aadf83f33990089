"""Spans, pages, meters and curves: what is shown, as plain data that needs no Textual."""
