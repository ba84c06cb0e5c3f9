"""The data and the interfaces that main and its plug-ins share."""
