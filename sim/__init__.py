"""The colony simulation."""
