"""Turns the text of commands and scripts into actions on objects."""
