"""Readers of other programs' files: meshes, URDFs, maps and tracker poses."""
