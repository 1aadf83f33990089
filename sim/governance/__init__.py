"""The loop that joins colony, council and task supervisor: evidence, motions, orders, reviews."""
