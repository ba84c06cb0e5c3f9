"""These modules read other programs' files: meshes, URDFs, maps and tracker poses."""
