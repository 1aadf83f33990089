"""The operator's hand, and the screens beyond the five panes. Imported on first use."""
