"""The `dosadi` command, one module per subcommand."""
