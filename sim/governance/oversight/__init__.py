"""What goes wrong from model 2 on (liars, runaways, instructions), and the checks and stops."""
