"""This package is the `ahmss` command. `app` assembles it from the subcommands in the other modules."""
