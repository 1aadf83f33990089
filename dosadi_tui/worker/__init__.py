"""The process that runs the simulation, its client, and what the two exchange."""
