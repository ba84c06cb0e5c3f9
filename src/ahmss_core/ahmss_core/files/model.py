"""The base of every model that is read from a user's file, and the kinds of value that they share."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

FORMAT = 1


class FileModel(BaseModel):
    """Refuses unknown keys, NaN and infinity."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, populate_by_name=True)


def within(low: float, high: float, unit: str = "") -> AfterValidator:
    """A range whose complaint gives both ends and the unit."""

    def check(value: float, info: ValidationInfo) -> float:
        if not low <= value <= high:
            span = f"from {low:g} to {high:g} {unit}".strip()
            raise ValueError(f"'{info.field_name}' must be {span}, not {value:g}")
        return value

    return AfterValidator(check)


def matching(pattern: str, form: str) -> AfterValidator:
    """A pattern whose complaint gives the form in words."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' should be {form}")
        return text

    return AfterValidator(check)


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"format {version} is not known to this version, which reads format {FORMAT}")
    return version


Format = Annotated[int, AfterValidator(_known_format)]
Name = Annotated[str, matching(r"(?!while$)\w+", "one word of letters, digits and _, other than 'while'")]
