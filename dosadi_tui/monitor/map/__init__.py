"""The colony as a picture: on the dashboard where there is room, and as a screen of its own."""
