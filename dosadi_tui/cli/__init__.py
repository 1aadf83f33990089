"""The `dosadi` command, with a module for each subcommand.

Help and completion import all of those modules, and the monitor's process must not import the
engine. So they import the engine and Textual only inside the functions that need them.
"""
