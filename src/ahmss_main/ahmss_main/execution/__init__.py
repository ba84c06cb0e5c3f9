"""The scheduler, which commits plans, and the tables that it keeps."""
