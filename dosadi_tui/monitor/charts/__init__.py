"""Plots, and the signs for what happened, which the timeline shares with them."""
