"""What a front end sees of a run: an engine while it plays, and a recording afterwards."""
