"""Experiments: the complete records of one run, and sweeps over many."""
