"""These modules read, check and edit the users' files."""
