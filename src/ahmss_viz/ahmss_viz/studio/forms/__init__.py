"""These modules define the studio's forms, show them, and convert between their text and values."""
