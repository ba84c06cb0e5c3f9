"""Works out numbers in object files, which may be sums over parameters, such as `width / 2 - 0.05`."""

import ast
import math
import warnings
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo
from simpleeval import InvalidExpression, NameNotDefined, SimpleEval

from ahmss_core.errors import unknown_name

LARGEST = 100_000.0
MAX_LENGTH = 500
FUNCTIONS = {
    "abs": abs,
    "min": min,
    "max": max,
    "hypot": math.hypot,
    "sin": lambda degrees: math.sin(math.radians(degrees)),
    "cos": lambda degrees: math.cos(math.radians(degrees)),
    "atan2": lambda y, x: math.degrees(math.atan2(y, x)),
}


@lru_cache(maxsize=4096)
def _parsed(text: str) -> ast.expr:
    """Parse one expression. simpleeval's own parser would take `a; b` and `a += b`, and drop half."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text.strip(), mode="eval").body


class Calculator:
    """Evaluates arithmetic over named numbers, with angles in degrees. A mistake raises ValueError."""

    def __init__(self, names: dict[str, float]) -> None:
        self.names = names
        self._evaluator = SimpleEval(functions=FUNCTIONS)
        self._evaluator.names = names
        self._evaluator.operators[ast.Pow] = math.pow  # whole numbers could grow for minutes

    def __call__(self, text: str) -> float:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"a sum may have at most {MAX_LENGTH} characters")
        try:
            return float(self._evaluator.eval(text, _parsed(text)))
        except NameNotDefined as error:
            raise ValueError(unknown_name("parameter", error.name, self.names)) from None
        except (
            InvalidExpression,
            SyntaxError,
            ArithmeticError,
            LookupError,
            RecursionError,
            TypeError,
            ValueError,
        ) as error:
            raise ValueError(f"cannot work out '{text[:80]}': {error}") from None


def _work_out(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        assert isinstance(info.context, Calculator)
        return info.context(value)


WORKED_OUT = BeforeValidator(_work_out, json_schema_input_type=float | str)
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST), WORKED_OUT]
