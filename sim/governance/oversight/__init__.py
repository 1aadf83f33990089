"""What goes wrong under model 2, and its cures: liars, runaways and contagion."""
