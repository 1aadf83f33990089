"""Plots, and the signs and cells that several screens draw alike."""
