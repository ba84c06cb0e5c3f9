"""This module finds the docstrings of the file models' fields, which an editor shows as descriptions.

Pydantic's `use_attribute_docstrings` would read the source as each model is defined, so at every start-up.
Here it is read only when a schema is made.
"""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema


class DescribingGenerator(GenerateJsonSchema):
    """This gives each property of a JSON Schema its field's docstring."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        made = super().model_schema(schema)
        for key, text in descriptions(schema["cls"]).items():
            if key in made.get("properties", ()):
                made["properties"][key]["description"] = text
        return made


def descriptions(model: type[BaseModel]) -> dict[str, str]:
    """Return the description of each key that has one, from the model or else from its bases."""
    written = {name: text for base in reversed(model.__mro__) for name, text in _docstrings(base).items()}
    return {
        field.alias or name: text
        for name, field in model.model_fields.items()
        if (text := field.description or written.get(name))
    }


def notes_on(annotation: Any, within: tuple[type, ...] = ()) -> JsonSchemaValue:
    """Return a schema that describes the keys of a value, at any depth, and that every value meets."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in within:
        keys = {
            field.alias or name: notes_on(field.annotation, (*within, annotation))
            for name, field in annotation.model_fields.items()
        }
        for key, text in descriptions(annotation).items():
            keys[key]["description"] = text
        return {"properties": keys}
    if get_origin(annotation) is Literal:
        return {"examples": list(get_args(annotation))}  # an editor offers these
    inner = next(filter(None, (notes_on(each, within) for each in get_args(annotation))), {})
    holder = {tuple: "items", list: "items", dict: "additionalProperties"}.get(get_origin(annotation))
    return {holder: inner} if inner and holder else inner


@cache
def _docstrings(model: type) -> dict[str, str]:
    if model is BaseModel or not issubclass(model, BaseModel):
        return {}
    try:
        (definition,) = ast.parse(inspect.getsource(model)).body
    except (OSError, TypeError, SyntaxError):  # another package's model may have no source, or be a local one
        return {}
    found = {}
    for pair in pairwise(getattr(definition, "body", ())):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                found[name] = " ".join(text.split())
    return found
