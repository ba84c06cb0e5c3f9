"""This package has the static postures that all motion builds on: at rest, of the trunk, and of an arm."""
