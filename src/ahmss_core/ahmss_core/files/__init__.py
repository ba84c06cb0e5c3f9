"""Reading the human, object and scenario files."""
