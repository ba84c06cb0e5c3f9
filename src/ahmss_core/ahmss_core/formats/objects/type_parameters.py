"""Works out the numbers that a type's sums may name: its parameters, and what it says with `let`."""

from collections.abc import Callable
from math import isfinite
from typing import Any

from ahmss_core.complaints import NO_RANDOM_VALUES, is_random
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.colors import read_light_color
from ahmss_core.formats.models.type_header import TypeHeader, TypeParameter
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.formats.yaml_text.expressions import Calculator

Locate = Callable[..., str]


def calculator_for(
    document: Document, header: TypeHeader, given: dict[str, Any], where: Locate
) -> Calculator:
    """Return a calculator that knows a type's names. `where(key)` locates a `given` parameter."""
    names: dict[str, float] = {}
    for name, parameter in header.parameters.items():
        names |= numbers_of(name, parameter, given.get(name, parameter.default), where(name))
    calculate = Calculator(names)
    for section in ("let", "require"):
        for key, text in getattr(header, section).items():
            try:
                if section == "let":
                    names[key] = calculate(text)
                elif not calculate(key):
                    raise InputError(text, where())
            except ValueError as error:
                raise document.error(str(error), section, key) from None
    return calculate


def numbers_of(name: str, parameter: TypeParameter, value: Any, where: str) -> dict[str, float]:
    """Return the numbers that a parameter's value stands for, by their names in sums."""
    try:
        return _numbers(name, parameter, value)
    except ValueError as error:
        raise InputError(str(error), where) from None


def _numbers(name: str, parameter: TypeParameter, value: Any) -> dict[str, float]:
    if value is None:
        raise ValueError(f"'{name}' is missing")
    if any(map(is_random, value if isinstance(value, list) else [value])):
        raise ValueError(f"'{name}': {NO_RANDOM_VALUES}")
    if parameter.choices:
        if not isinstance(value, str) or value not in parameter.choices:
            raise ValueError(unknown_name(name, value, parameter.choices))
        return {name: parameter.choices[value]}
    if parameter.is_color and isinstance(value, str):
        value = list(read_light_color(value))
    names = parameter.names or (name,)
    try:
        texts = value if parameter.names and isinstance(value, list) else [value]
        numbers = {each: float(text) for each, text in zip(names, texts, strict=True)}
    except (TypeError, ValueError):
        form = f"[{', '.join(names)}], as numbers" if parameter.names else "a number"
        raise ValueError(f"'{name}' should be {form}") from None
    low, high = parameter.range
    for each, number in numbers.items():
        if not (isfinite(number) and low <= number <= high):
            unit, advice = (f" {parameter.unit}", "") if parameter.unit else ("", ". Lengths are metres")
            raise ValueError(f"{each} must be from {low:g} to {high:g}{unit}, not {number:g}{advice}")
    return numbers
