"""Which writer each file extension calls for. A writer is imported only when it is wanted."""

import os
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.recording import Recording

WRITERS = {
    ".bvh": "ahmss_export.bvh:write_bvh",
    ".glb": "ahmss_export.glb:write_glb",
    ".mp4": "ahmss_viz.movie:write_movie",
    ".npz": "ahmss_export.npz:write_npz",
    ".png": "ahmss_viz.film_strip:write_film_strip",
    ".webp": "ahmss_viz.movie:write_animation",
}


def writer_for(path: Path) -> Callable[[Recording, Path], list[Path]]:
    """Raises InputError where it can be seen beforehand that the path cannot be written."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(unknown_name("extension", path.suffix, WRITERS), str(path))
    if path.is_dir():
        raise InputError("is a folder", str(path))
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}", str(path))
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"the folder {path.parent} cannot be written to", str(path))
    return resolve_name(WRITERS[path.suffix.lower()])
