"""The council screen."""
