"""The council from model 2 on: forecasts, estimates, motions, ballots, and marks in hindsight."""
