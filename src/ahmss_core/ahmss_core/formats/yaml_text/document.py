"""Reads a YAML file so that every value knows its line.

Scalars stay text until a model says what they are. So `on`, `no` and `1e-3` mean what the user meant:
a name where a name is expected, and a number where a number is.
"""

import os.path
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from ahmss_core.complaints import Keys, explain
from ahmss_core.errors import InputError
from ahmss_core.formats.sources import note_source

MAX_BYTES = 4_000_000
MAX_VALUES = 200_000  # counts each use of an alias
MAX_CHARACTERS = 2 * MAX_BYTES  # likewise
MAX_DEPTH = 32
TAG = "tag:yaml.org,2002:"
PLAIN_TAGS = {TAG + name for name in ("map", "seq", "str", "int", "float", "bool", "null", "timestamp")}
# For what is hard to see in an editor, or comes along when text is pasted.
ADVICE = {
    b"\t": "Use spaces, not tabs",
    "\N{NO-BREAK SPACE}".encode(): "Replace the no-break space on this line or the one before",
    b"```": "Take out the lines with ```",
}
NULL_WORDS = {"~", "null", "Null", "NULL"}

Model = TypeVar("Model", bound=BaseModel)


def is_file(path: Path) -> bool:
    """Tell whether a file exists. Unlike `Path.is_file`, this never raises, whatever the name."""
    return os.path.isfile(path)  # noqa: PTH113


def path_from(folder: Path, name: str) -> Path:
    """Return the path that a file in a folder means by a name, which may start with `~`."""
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises for an unknown user)


@dataclass(frozen=True)
class Document:
    """Holds a YAML file as dicts, lists, text and None, with the place of each value."""

    path: Path
    data: Any
    places: dict[Keys, str]
    """Each value has its `FILE:LINE` here, by its keys."""

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"the file is larger than {MAX_BYTES:,} bytes", str(path))
            return cls.of(note_source(path).read_bytes(), path)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(path)) from None

    @classmethod
    def of(cls, content: bytes, path: Path) -> "Document":
        root = _compose(content, path)
        reader = _Reader(path, set())
        data = reader.plain(root, ())
        # Where the file names something `null`, the word refers to that.
        if names := NULL_WORDS & {keys[-1] for keys in reader.places}:
            reader = _Reader(path, names)
            data = reader.plain(root, ())
        return cls(path, data, {(): reader.place(root)} | reader.places)

    def with_includes(self) -> "Document":
        """Put the file in place of each `{include: PATH}`. Its values keep their own file and line."""
        places, read = dict(self.places), dict[Path, Document]()

        def complete(data: Any, keys: Keys) -> Any:
            if isinstance(data, list):
                return [complete(item, (*keys, index)) for index, item in enumerate(data)]
            if not isinstance(data, dict):
                return data
            if list(data) != ["include"]:
                return {key: complete(value, (*keys, key)) for key, value in data.items()}
            path = path_from(self.path.parent, str(data["include"]))
            if not is_file(path):
                raise self.error(f"there is no file {path}", *keys, "include")
            if path not in read:
                read[path] = Document.read(path.resolve())
            places.update({(*keys, *inner): place for inner, place in read[path].places.items()})
            if len(places) > MAX_VALUES:
                raise self.error(f"more than {MAX_VALUES:,} values, counting included files", *keys)
            return read[path].data

        return Document(self.path, complete(self.data, ()), places)

    def part(self, *keys: str | int) -> "Document":
        """Return one value, as if it were a file of its own."""
        inner = {each[len(keys) :]: place for each, place in self.places.items() if each[: len(keys)] == keys}
        return Document(self.path, reduce(getitem, keys, self.data), {(): self.where(*keys)} | inner)

    def where(self, *keys: str | int) -> str:
        """Return the `FILE:LINE` of a value. Keys that the file does not have are passed over."""
        found: Keys = ()
        for key in keys:
            if (*found, key) in self.places:
                found = (*found, key)
        return self.places[found]

    def file_named(self, *keys: str | int) -> Path:
        """Return the file that a value names, found from the file that gave the value."""
        source = self.where(*keys).rpartition(":")[0]
        folder = (Path(source) if is_file(Path(source)) else self.path).parent
        return path_from(folder, str(reduce(getitem, keys, self.data)))

    def error(self, problem: str, *keys: str | int) -> InputError:
        return InputError(problem, self.where(*keys))

    def parse(self, model: type[Model], data: Any = None, context: object = None) -> Model:
        """Check the file against a model; or `data`, which was made from it and has its keys."""
        try:
            return model.model_validate(self.data if data is None else data, context=context)
        except ValidationError as error:
            problem, location = explain(error, model)
            raise self.error(problem, *location) from None


def _compose(content: bytes, path: Path) -> yaml.Node:
    try:
        _refuse_deep_nesting(content, path)
        root = yaml.compose(content, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = f"not valid YAML: {error.problem}" + (f" ({error.context}{begun})" if error.context else "")
        nearby = b"".join(content.splitlines()[max(line - 2, 0) : line])
        problem += next((f". {advice}" for mark, advice in ADVICE.items() if mark in nearby), "")
        raise InputError(problem, f"{path}:{line}") from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise InputError(f"not UTF-8 text ({error.reason}). Save it as UTF-8", f"{path}:{line}") from None
    if root is None:
        raise InputError("the file is empty", str(path))
    return root


def _refuse_deep_nesting(content: bytes, path: Path) -> None:
    """The composer recurses in C, so depth is checked before it runs."""
    depth = 0
    for event in yaml.parse(content, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH and event.start_mark:
            raise InputError(f"nested more than {MAX_DEPTH} deep", f"{path}:{event.start_mark.line + 1}")


class _Reader:
    """Turns YAML nodes into dicts, lists, text and None, and notes where each one is."""

    def __init__(self, path: Path, null_names: set[str]) -> None:
        self.path, self.null_names = path, null_names
        self.places: dict[Keys, str] = {}
        self._characters = 0

    def place(self, node: yaml.Node) -> str:
        return f"{self.path}:{node.start_mark.line + 1}"

    def plain(self, node: yaml.Node, keys: Keys) -> Any:
        if len(keys) > MAX_DEPTH or len(self.places) > MAX_VALUES:
            problem = f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels, counting aliases"
            raise InputError(problem, self.place(node))
        if node.tag not in PLAIN_TAGS:
            raise InputError(f"the YAML tag {node.tag.replace(TAG, '!!')} is not supported", self.place(node))
        if isinstance(node, yaml.ScalarNode):
            self._count(node)
            return None if node.tag == TAG + "null" and node.value not in self.null_names else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._child((*keys, index), item, item) for index, item in enumerate(node.value)]
        return self._mapping(node, keys)

    def _count(self, node: yaml.ScalarNode) -> None:
        self._characters += len(node.value)
        if self._characters > MAX_CHARACTERS:
            raise InputError(f"more than {MAX_CHARACTERS:,} characters, counting aliases", self.place(node))

    def _child(self, keys: Keys, marked: yaml.Node, value: yaml.Node) -> Any:
        self.places[keys] = self.place(marked)
        return self.plain(value, keys)

    def _mapping(self, node: yaml.Node, keys: Keys) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise InputError("a key must be a word", self.place(key))
            self._count(key)
            if key.tag == TAG + "merge":
                if (*keys, "<<") in self.places:
                    raise InputError("`<<` is given twice. Write `<<: [*first, *second]`", self.place(key))
                shared = self._child((*keys, "<<"), key, value)
                for source in reversed(shared) if isinstance(shared, list) else [shared]:
                    if not isinstance(source, dict):
                        raise InputError("`<<` takes `key: value` pairs", self.place(key))
                    merged |= source
            elif key.value in own:
                first = self.places[*keys, key.value].rpartition(":")[2]
                raise InputError(f"'{key.value}' is given twice; first on line {first}", self.place(key))
            else:
                own[key.value] = self._child((*keys, key.value), key, value)
        self.places |= {(*keys, name): self.places[*keys, "<<"] for name in merged.keys() - own.keys()}
        return merged | own
