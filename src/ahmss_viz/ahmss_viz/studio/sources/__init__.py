"""These modules are the playback sources: a scenario being edited, a live engine, and a puppet."""
