"""One module per subcommand, each with a function `command`.

Every module here is imported for `--help`, so each imports the other floors inside its function.
"""
