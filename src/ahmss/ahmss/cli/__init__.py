"""The `ahmss` command. Each module but `app` is one subcommand."""
