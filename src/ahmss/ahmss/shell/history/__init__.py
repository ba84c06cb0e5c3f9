"""These modules record a session's edits and commands, and turn them back into a scenario."""
