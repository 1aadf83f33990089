"""The bases of whole screens and of dialogs."""
