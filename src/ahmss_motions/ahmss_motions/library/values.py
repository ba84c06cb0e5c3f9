"""This module sequentializes each technical value type into an annotation's description and value."""

import math
import re
from numbers import Real
from typing import Any

import numpy as np

from ahmss_core.body.motion import BODY_PARTS
from ahmss_core.errors import InputError, unknown_name
from ahmss_motions.library.names import checked_text, folded

Span = tuple[float, float]
Value = float | str | tuple[float, ...] | tuple[Span, ...] | None

NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
INTEGER_LIMIT = 2**53  # a double holds those below it exactly
UNIT_TOLERANCE = 0.01
SCALARS, TEXTS, ARRAYS = ("integer", "double"), ("string", "body_part"), ("vector", "quaternion")
FORMS = {
    "integer": "a whole number between -2^53 and 2^53, as in integer:3 or integer:take:3",
    "double": "a finite number, as in double:0.5 or double:load:12.5",
    "string": "some text, as in string:second_take",
    "body_part": "a body part, as in body_part:left_arm",
    "vector": "three numbers, as in vector:0.4,0,1.1",
    "quaternion": "w, x, y and z of length 1, as in quaternion:1,0,0,0",
    "time_sequence": "rising spans of seconds, as in time_sequence:1..2.5 or time_sequence:0..1,2..3",
}


def parse(kind: str, text: str) -> tuple[str, Value]:
    """Return the description and value of what follows `KIND:`. `checked` has yet to see them."""
    if kind in TEXTS:
        return "", folded(text) if kind == "body_part" else text
    try:
        if kind in SCALARS:
            label, number = re.split("[:=](?=[^:=]*$)", text) if re.search("[:=]", text) else ("", text)
            return label, int(number) if kind == "integer" else float(number)
        if kind in ARRAYS:
            return "", tuple(float(each) for each in text.split(","))
        spans = (each.split("..") for each in text.split(","))
        return "", tuple((float(start), float(end)) for start, end in spans)
    except ValueError:
        raise _not_a(kind, text) from None


def checked(kind: str, value: Any) -> Value:
    """Return the value in plain Python types. Raise InputError if it is not of that kind."""
    if kind in TEXTS:
        if not (isinstance(value, str) and value):
            raise _not_a(kind, value)
        if kind == "body_part" and value not in BODY_PARTS:
            raise InputError(unknown_name("body part", value, BODY_PARTS))
        return checked_text(value, "a string")
    try:
        numbers = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise _not_a(kind, value) from None
    if not np.isfinite(numbers).all():
        raise _not_a(kind, value)
    if kind == "double" and isinstance(value, Real):
        return float(value) + 0.0  # a server does not keep the sign of zero
    if kind == "integer" and isinstance(value, Real) and numbers % 1 == 0 and abs(numbers) < INTEGER_LIMIT:
        return int(numbers)
    if kind == "vector" and numbers.shape == (3,):
        return tuple(numbers.tolist())
    if kind == "quaternion" and numbers.shape == (4,) and abs(math.hypot(*numbers) - 1) <= UNIT_TOLERANCE:
        return tuple(numbers.tolist())
    if kind == "time_sequence" and numbers.size and numbers.shape[1:] == (2,):
        steps = np.diff(numbers.ravel(), prepend=0.0)
        if (steps >= 0).all() and (steps[1::2] > 0).all():
            return tuple((start, end) for start, end in numbers.tolist())
    raise _not_a(kind, value)


def written(kind: str, value: Any) -> str:
    """Return a value as the text that `parse` reads, with every digit."""
    if kind in ARRAYS:
        return ",".join(map(_digits, value))
    if kind == "time_sequence":
        return ",".join(f"{_digits(start)}..{_digits(end)}" for start, end in value)
    return value if kind in TEXTS else _digits(value)


def sequentialized(kind: str, description: str, value: Any) -> tuple[str, float | None]:
    """Return the two atomic fields. The value is what a search can ask of the index alone."""
    if kind in SCALARS:
        return description, value
    if kind == "body_part":
        return value, BODY_PARTS.index(value)
    total = sum(end - start for start, end in value) if kind == "time_sequence" else None
    return written(kind, value), total


def restored(kind: str, description: str, value: float | None) -> tuple[str, Value]:
    if kind not in SCALARS:
        return parse(kind, description)
    return description, int(value) if kind == "integer" and value is not None else value


def _digits(number: float) -> str:
    return repr(number).removesuffix(".0")


def _not_a(kind: str, value: object) -> InputError:
    return InputError(f"{kind} takes {FORMS[kind]}, not {repr(value)[:80]}")
