"""Look-up tables for reaching, after Aldridge, Pandya, Goldsby and Maida."""
