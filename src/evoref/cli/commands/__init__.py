"""A subcommand a module. Each defines `command`, and imports the library inside it."""
