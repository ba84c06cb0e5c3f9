"""Defines the array types of every contract, which pydantic can check and write as JSON."""

from base64 import b64decode, b64encode
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema


def _written(array: NDArray[Any]) -> Any:
    """Return nested lists, or the shape of an empty array, which those would lose."""
    return array.tolist() if array.size else {"empty": list(array.shape)}


def _read(value: Any) -> NDArray[Any]:
    return np.empty(0).reshape(value["empty"]) if isinstance(value, dict) else np.asarray(value, dtype=float)


_AS_NESTED_LISTS = core_schema.no_info_plain_validator_function(
    _read, serialization=core_schema.plain_serializer_function_ser_schema(_written)
)

Array = Annotated[NDArray[Any], GetPydanticSchema(lambda *_: _AS_NESTED_LISTS)]


def _packed(array: NDArray[Any]) -> dict[str, Any]:
    return {"shape": list(array.shape), "float64": b64encode(np.asarray(array, "<f8").tobytes()).decode()}


def _unpacked(value: Any) -> NDArray[Any]:
    return np.frombuffer(b64decode(value["float64"]), "<f8").reshape(value["shape"])


_AS_BASE64 = core_schema.no_info_plain_validator_function(
    _unpacked, serialization=core_schema.plain_serializer_function_ser_schema(_packed)
)

PackedArray = Annotated[NDArray[Any], GetPydanticSchema(lambda *_: _AS_BASE64)]
"""A large array is written as its little-endian bytes in base64."""
