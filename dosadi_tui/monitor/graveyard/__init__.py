"""The graveyard screen."""
