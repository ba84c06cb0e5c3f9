"""This is the one rule for what may be written over.

No command replaces a file that it read, a file that the user did not name, or a file of another kind than it
writes. A command calls `check_outputs` before its long work. Each writer calls it again, for those who call
the writer themselves and for files that have appeared meanwhile.
"""

import os.path
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from ahmss_core.errors import InputError
from ahmss_export.file_kinds import FileKind, kind_of


class Output(NamedTuple):
    """An output is a file that the user named, with the kind of file that will be written there."""

    path: Path
    kind: FileKind


class Companion(NamedTuple):
    """A companion is a file that the user did not name, but that is written for one that they did."""

    path: Path
    named: Path
    is_earlier_output: Callable[[Path], bool]
    """This tells whether an existing file was written in the same way, and so may be replaced."""


def check_outputs(outputs: Iterable[Output | Companion], sources: Collection[Path] = ()) -> None:
    """Raise InputError if an output cannot be written, or would replace a file that must stay.

    `sources` are the files that the command reads. A symbolic link stands for the file that it leads to.
    """
    taken: dict[Path, Path] = {}
    for output in outputs:
        path = output.path
        check_writable(path)
        if (target := path.resolve()) in taken:
            raise InputError(f"is the same file as {taken[target]}. Give each output its own", str(path))
        taken[target] = path
        try:
            problem = _loss(output, sources) if path.exists() else ""
        except OSError as error:
            problem = f"exists already, and cannot be read to tell what it is: {error.strerror}"
        if problem:
            raise InputError(problem, str(path))


def check_writable(path: Path) -> None:
    """Raise InputError if a file cannot be written. Missing folders are fine if they can be made."""
    try:
        if path.is_dir():
            raise InputError("cannot be written: it is a folder", str(path))
        if path.exists() and not path.is_file():
            raise InputError("cannot be written: it is a device, a pipe or a socket", str(path))
        TemporaryFile(dir=next(each for each in path.resolve().parents if each.exists())).close()
    except (OSError, RuntimeError, ValueError) as error:  # a loop of links, and a null character
        raise InputError(f"cannot be written: {getattr(error, 'strerror', error)}", str(path)) from None


def refuse_sources(paths: Iterable[Path], sources: Collection[Path]) -> None:
    """Raise InputError if any of the paths is an input of the command.

    This is for the files that a data set keeps in its folder, which are its own even when they are damaged.
    """
    for path in paths:
        if path.exists() and _is_among(path, sources):
            raise InputError(
                "is an input of this command, which would replace it. Name a new folder", str(path)
            )


def _is_among(path: Path, files: Iterable[Path]) -> bool:
    """Return whether an existing file is one of these, by whatever name or link."""
    return any(os.path.exists(each) and path.samefile(each) for each in files)  # noqa: PTH110 (never raises)


def _loss(output: Output | Companion, sources: Collection[Path]) -> str:
    """Say why the file that is in the output's place must stay. The text is empty if it need not."""
    path = output.path
    if isinstance(output, Companion):
        if _is_among(path, sources):
            return f"is an input of this command, and writing {output.named} would replace it. Name another"
        if output.is_earlier_output(path):
            return ""
        return (
            f"would be replaced by writing {output.named}, and is not what that wrote before. "
            "Name another output, or move this file away"
        )
    # An empty file loses nothing, and is what `mktemp` makes for an output.
    fits = path.stat().st_size == 0 or output.kind.matches(path)
    other_kind = "" if fits else f", and is not {output.kind.name}"
    if _is_among(path, sources):
        return f"is an input of this command{other_kind}. Give the results a file of their own"
    if fits:
        return ""
    found = f": it is {kind.name}" if (kind := kind_of(path)) else ""
    return f"exists already{other_kind}{found}. Name another file, or move this one away"
