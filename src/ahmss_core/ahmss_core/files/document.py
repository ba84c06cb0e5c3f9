"""A YAML file whose every value knows its line.

Scalars stay text until a model says what they are. So `on`, `no` and `1e-3` mean what the user meant:
a name where a name is expected, and a number where a number is.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ahmss_core.errors import InputError, unknown_name

MAX_BYTES = 4_000_000
MAX_VALUES = 200_000  # counts each use of an alias
MAX_DEPTH = 32
MERGE = "tag:yaml.org,2002:merge"
NULL = "tag:yaml.org,2002:null"

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    lines: dict[Keys, int]

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"the file is larger than {MAX_BYTES:,} bytes", str(path))
            content = path.read_bytes()
            _refuse_deep_nesting(content, path)
            root = yaml.compose(content, yaml.CSafeLoader)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            context = f" {error.context}" if error.context else ""
            problem = f"not valid YAML: {error.problem}{context}"
            if "cannot start any token" in problem or "tab" in problem:
                problem += ". Indent with spaces, not tabs"
            raise InputError(problem, f"{path}:{line}") from None
        except yaml.reader.ReaderError as error:
            line = content[: error.position].count(b"\n") + 1
            raise InputError(f"not UTF-8 text ({error.reason}). Save it as UTF-8", f"{path}:{line}") from None
        if root is None:
            raise InputError("the file is empty", str(path))
        lines: dict[Keys, int] = {(): root.start_mark.line + 1}
        return cls(path, _plain(root, (), lines, path), lines)

    def where(self, *keys: str | int) -> str:
        """`FILE:LINE` of a value. Keys that the file does not have are passed over."""
        found: Keys = ()
        for key in keys:
            if (*found, key) in self.lines:
                found = (*found, key)
        return f"{self.path}:{self.lines[found]}"

    def error(self, problem: str, *keys: str | int) -> InputError:
        return InputError(problem, self.where(*keys))

    def parse(self, model: type[Model], data: Any = None, context: object = None) -> Model:
        """Check the file against a model; or `data`, which was made from it and has its keys."""
        try:
            return model.model_validate(self.data if data is None else data, context=context)
        except ValidationError as error:
            problem, location = explain(error, model)
            raise self.error(problem, *location) from None


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[str, Keys]:
    """Word the most telling mistake, and give its keys. A misspelt key also causes a missing one."""
    detail = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    return _word(detail, model), detail["loc"]


def _word(detail: ErrorDetails, model: type[BaseModel]) -> str:
    location, value = detail["loc"], detail["input"]
    name = next((key for key in reversed(location) if isinstance(key, str) and key.isidentifier()), "")
    if detail["type"] == "extra_forbidden":
        return unknown_name("key", location[-1], _valid_keys(model, location[:-1]))
    if detail["type"] == "missing":
        return f"'{name}' is missing" if isinstance(location[-1], str) else f"'{name}' needs more values"
    if detail["type"] == "value_error":
        return detail["msg"].removeprefix("Value error, ")
    subject = f"'{name}'" if name else "the file"
    if detail["type"] in ("model_type", "dict_type"):
        return f"{subject} should hold `key: value` pairs"
    problem = detail["msg"].replace("tuple", "list").replace("Tuple", "list")
    given = f", not '{value[:60]}'" if isinstance(value, str) else ""
    return f"{subject}: {problem[0].lower()}{problem[1:]}{given}"


def _valid_keys(model: type[BaseModel], location: Keys) -> list[str]:
    def fields(of: type[BaseModel]) -> dict[str, Any]:
        return {info.alias or name: info.annotation for name, info in of.model_fields.items()}

    def model_in(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(model_in, get_args(annotation))), None)

    keys = iter(location)
    for key in keys:
        annotation = fields(model).get(str(key))
        model = model_in(annotation) or model
        if getattr(annotation, "__origin__", None) is dict:
            next(keys, None)  # the user's own name, which may equal a field's
    return [name for name in fields(model) if name != "where"]


def _refuse_deep_nesting(content: bytes, path: Path) -> None:
    """The composer recurses in C, so depth is checked before it runs."""
    depth = 0
    for event in yaml.parse(content, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1
            raise InputError(f"nested more than {MAX_DEPTH} deep", f"{path}:{line}")


def _plain(node: yaml.Node, keys: Keys, lines: dict[Keys, int], path: Path) -> Any:
    def refuse(problem: str, at: yaml.Node) -> InputError:
        return InputError(problem, f"{path}:{at.start_mark.line + 1}")

    def child(key: str | int, marked: yaml.Node, value: yaml.Node) -> Any:
        lines[*keys, key] = marked.start_mark.line + 1
        return _plain(value, (*keys, key), lines, path)

    if len(keys) > MAX_DEPTH or len(lines) > MAX_VALUES:
        raise refuse(f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels, counting aliases", node)
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag == NULL else node.value
    if isinstance(node, yaml.SequenceNode):
        return [child(index, item, item) for index, item in enumerate(node.value)]
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise refuse("a key must be a word", key)
        if key.tag == MERGE:
            shared = child("<<", key, value)
            for source in reversed(shared) if isinstance(shared, list) else [shared]:
                if not isinstance(source, dict):
                    raise refuse("`<<` takes `key: value` pairs", key)
                merged |= source
        elif key.value in own:
            raise refuse(f"'{key.value}' is given twice; first on line {lines[*keys, key.value]}", key)
        else:
            own[key.value] = child(key.value, key, value)
    return merged | own
