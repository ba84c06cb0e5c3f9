"""The array type of every contract, which pydantic can check and write as JSON."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema

_AS_NESTED_LISTS = core_schema.no_info_plain_validator_function(
    lambda value: np.asarray(value, dtype=float),
    serialization=core_schema.plain_serializer_function_ser_schema(lambda array: array.tolist()),
)

Array = Annotated[NDArray[np.float64], GetPydanticSchema(lambda *_: _AS_NESTED_LISTS)]
