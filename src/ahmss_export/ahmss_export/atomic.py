"""This module writes a file so that nobody ever sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode
from uuid import uuid4

from ahmss_core.errors import InputError
from ahmss_export.file_kinds import FileKind
from ahmss_export.overwriting import Output, check_outputs

# What a process that is killed outright may leave beside its outputs.
DRAFTS = "." + "[0-9a-f]" * 32 + ".*"  # a glob pattern
BAG_SCRATCH = ".bag-"  # the start of a folder's name


@contextmanager
def replacing(path: Path, kind: FileKind | None = None) -> Iterator[Path]:
    """Yield a draft to write, with the same suffix. It becomes `path` only if the block ends well.

    A file of another kind is refused. Only a caller that knows the file to be its own gives no `kind`.
    """
    if kind:
        check_outputs([Output(path, kind)])
    try:
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid4().hex}{path.suffix}")
        draft.touch()
        try:
            if target.is_file():
                copymode(target, draft)
            yield draft
            with draft.open("rb") as written:
                # Or a power cut could leave an empty file in place of the older one.
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", str(path)) from error
