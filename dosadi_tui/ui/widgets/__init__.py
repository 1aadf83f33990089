"""Parts that every screen is drawn with."""
