"""The first screen, with its five panes and what stands around them."""
