"""The council of model 2: own estimates, own motions, a ballot, and marks in hindsight."""
