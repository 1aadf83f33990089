"""What both apps are made of: the base app, keys, themes, widgets and dialogs."""
