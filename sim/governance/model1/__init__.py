"""The council of model 1: the rulebook moves, and the councillors ratify."""
