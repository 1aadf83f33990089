"""Building frames: what every screen is sent as the run goes on."""
