"""These modules hold the data and the interfaces that main and its plug-ins share."""
