"""This module saves a project to the file that the user opened, or to a new one beside it."""

import re
from pathlib import Path

from ahmss_core.errors import InputError
from ahmss_core.formats.objects.object_database import SUFFIXES
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing


class ProjectSaver:
    """This writes drafts into one folder, and never replaces a file that something else changed."""

    def __init__(self, opened: Draft, folder: Path, name: str) -> None:
        """`name` is the opened file's, or empty if it may not be written."""
        self.folder, self.name, self._saved = folder, name, opened
        self._ours = {name: opened.text.encode()}
        self.has_unapplied_text = False
        """This says whether something has been typed that is not yet in the draft."""

    def is_saved(self, draft: Draft) -> bool:
        return draft == self._saved and not self.has_unapplied_text

    def save(self, draft: Draft, name: str) -> Path:
        """Write the draft under a plain file name, and return its path."""
        name = name.strip()
        if not name or name not in self._ours:
            if not re.fullmatch(r"\w[\w .()+-]*", name):
                raise InputError(f"give a plain file name such as kitchen.yaml. It goes into {self.folder}")
            name += "" if name.lower().endswith(SUFFIXES) else ".yaml"
        path = self.folder / name
        if name not in self._ours and (path.is_symlink() or is_file(path)):
            raise InputError(f"there is a file {name} already. Choose another name")
        if is_file(path) and path.read_bytes() != self._ours[name]:
            raise InputError(f"{name} has been changed outside the studio. Save under another name")
        content = draft.moved_to(path).text.encode()
        with replacing(path, None if name in self._ours else file_kinds.SCENARIO) as written:
            written.write_bytes(content)
        self.name, self._saved, self._ours[name] = name, draft, content
        return path
