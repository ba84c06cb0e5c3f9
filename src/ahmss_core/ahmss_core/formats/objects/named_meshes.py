"""Reads the meshes that an object file names while it is checked, so that a mistake in one has a line."""

from ahmss_core.formats.models.geometry_entries import ShapeEntry
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.yaml_text.document import Document

SMALLEST_OBJECT = 0.002  # metres; a mesh may be smaller if it is a detail of something else


def with_meshes_read(file: ObjectFile, document: Document) -> ObjectFile:
    """Return the file with each mesh's whole path. Raise InputError for one that cannot be used."""
    read = {
        name: _read(document, name, entry)
        for name, entry in file.shapes.items()
        if entry.mesh is not None or entry.polyhedron
    }
    longest = max((length for _, length in read.values()), default=SMALLEST_OBJECT)
    if longest < SMALLEST_OBJECT and len(read) == len(file.shapes):
        problem = f"the mesh would be only {longest * 1000:.2g} mm across. Check its `scale`"
        raise document.error(problem, "shapes", next(iter(read)), "mesh")
    return file.model_copy(
        update={"shapes": file.shapes | {name: entry for name, (entry, _) in read.items()}}
    )


def _read(document: Document, name: str, entry: ShapeEntry) -> tuple[ShapeEntry, float]:
    """Return a shape with its mesh's whole path, and the length of its longest piece."""
    from ahmss_core.formats.assets.mesh_file import mesh_shapes

    subject = "the polyhedron"
    if entry.mesh is not None:
        path = document.file_named("shapes", name, "mesh")
        entry, subject = entry.model_copy(update={"mesh": str(path.absolute())}), f"the mesh {path}"
    try:
        shapes = mesh_shapes(entry)
    except ValueError as error:
        raise document.error(f"{subject} {error}", "shapes", name, "mesh") from None
    return entry, max(max(each.size) for each in shapes if each.visible == entry.visible)
