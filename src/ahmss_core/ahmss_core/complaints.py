"""Words what a model refuses, in the terms of the user's file."""

from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ahmss_core.errors import unknown_name

Keys = tuple[str | int, ...]

RANDOM_VALUE_KEYS = ("uniform", "choice")
NO_RANDOM_VALUES = (
    "random values ({uniform: ...} and {choice: ...}) are only for scenario files. Give one value"
)
# By pydantic's error type. Its context fills the braces.
WORDING = {
    "model_type": "should hold `key: value` pairs",
    "dict_type": "should hold `key: value` pairs",
    "list_type": "should be a list, such as [a, b]",
    "tuple_type": "should be a list, such as [a, b]",
    "too_long": "takes at most {max_length} values, not {actual_length}",
    "too_short": "needs {min_length} or more values",
    "float_parsing": "should be a plain number such as 1.5",
    "float_type": "should be a plain number such as 1.5",
    "int_parsing": "should be a whole number",
    "int_type": "should be a whole number",
    "finite_number": "should be a finite number",
    "bool_parsing": "should be yes or no",
    "bool_type": "should be yes or no",
    "string_type": "should be a word or a line of text",
    "literal_error": "should be {expected}",
    "greater_than": "must be more than {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be less than {lt:g}",
    "less_than_equal": "must be at most {le:g}",
}


def is_random(value: object) -> bool:
    """Tell whether a value is written as `{uniform: ...}` or `{choice: ...}`."""
    if not (isinstance(value, dict) and len(value) == 1):
        return False
    ((key, given),) = value.items()
    return key in RANDOM_VALUE_KEYS and not isinstance(given, dict)  # which would be an entry with that id


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[str, Keys]:
    """Word the most telling mistake, and give its keys. A misspelt key also causes a missing one."""
    detail = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    return _word(detail, model), detail["loc"]


def valid_keys(model: type[BaseModel], location: Keys = ()) -> list[str]:
    """Return the keys of the model that is found at a location in this one."""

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
    return list(fields(model))


def _word(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, location, value = detail["type"], detail["loc"], detail["input"]
    name = next((key for key in reversed(location) if isinstance(key, str) and "[" not in key), "")
    subject = f"'{name}'" if name else "the file"
    if kind == "extra_forbidden":
        return unknown_name("key", location[-1], valid_keys(model, location[:-1]))
    if kind == "missing" and isinstance(value, dict):
        meant = get_close_matches(name, map(str, value), n=1, cutoff=0.7)
        return f"{subject} is missing" + (f". Is '{meant[0]}' a misspelling of it?" if meant else "")
    if kind == "missing":
        return f"{subject} needs more values"
    if is_random(value) and location != ("seed",):
        return f"{subject}: {NO_RANDOM_VALUES}"
    if kind == "value_error":
        return detail["msg"].removeprefix("Value error, ")
    given = f", not '{value[:60]}'" if isinstance(value, str) else ", but is empty" if value is None else ""
    if kind in WORDING:
        context = detail.get("ctx", {}) | ({"actual_length": len(value)} if kind == "too_long" else {})
        return f"{subject} {WORDING[kind].format(**context)}{given}"
    return f"{subject}: {detail['msg'][0].lower()}{detail['msg'][1:]}{given}"
