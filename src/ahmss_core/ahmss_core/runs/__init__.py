"""A front end sees a run as an engine while it plays, and as a recording afterwards."""
