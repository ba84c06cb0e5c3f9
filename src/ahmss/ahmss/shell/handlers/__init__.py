"""These modules carry out the lines that a user types in the shell."""
