"""Finds object types, and builds objects from them."""
