"""These are the kinds of value that several models share."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ahmss_core.file_model import matching
from ahmss_core.formats.yaml_text.expressions import LARGEST, WORKED_OUT, Number

SWITCH_WORDS = {"on": 1, "yes": 1, "true": 1, "off": 0, "no": 0, "false": 0}


def _switched(word: Any) -> Any:
    return SWITCH_WORDS.get(str(word).lower(), word)


Length = Annotated[float, Field(gt=0, le=LARGEST), WORKED_OUT]
Offset = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Triple = tuple[Number, Number, Number]
Color = Annotated[str, matching(r"#([0-9a-fA-F]{2}){3,4}", '"#rrggbb" or "#rrggbbaa"')]
StateValue = Annotated[
    float, Field(ge=0, le=1), BeforeValidator(_switched, json_schema_input_type=float | bool)
]


def one_or_more(kind: Any) -> BeforeValidator:
    """Return a validator that takes a single value as a list of one."""
    either = kind | list[kind]
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value], json_schema_input_type=either
    )


def file_or_entry(given: Any) -> Any:
    return {"file": given} if isinstance(given, str) else given
