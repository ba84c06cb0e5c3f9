"""A patch holds triangles from a user's file as text, so that they compare, hash and travel as JSON."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_BYTES, MOST_TRIANGLES = 50_000_000, 200_000  # of one file
SIMPLIFY = "Simplify it, as with Blender's Decimate"
TEXTURES = ("baseColor", "metallicRoughness", "normal", "occlusion", "emissive")  # as glTF names them


@dataclass(frozen=True, repr=False)
class Patch:
    """Holds the triangles of one material, as safetensors in base64.

    | Array | Holds |
    |---|---|
    | `vertices`, `triangles` | |
    | `shades` | Each triangle's sRGB and opacity in bytes, for whatever draws no textures |
    | `factors` | glTF's base colour (4), emission (3), metalness, roughness and alpha cutoff (0 for none) |
    | `colors`, `uv` | Optional, for each vertex, as glTF has them |
    | One of TEXTURES | Optional: the bytes of a PNG or JPEG |
    | `joints`, `weights` | In a skin: four of the body's joints for each vertex, and their shares |
    """

    text: str

    @classmethod
    def of(cls, arrays: dict[str, NDArray[Any]]) -> "Patch":
        from safetensors.numpy import save

        narrow = {"f": np.float32, "i": np.int32}
        packed = {k: np.ascontiguousarray(v, narrow.get(v.dtype.kind)) for k, v in arrays.items()}
        return cls(b64encode(save(packed)).decode())

    @cached_property
    def arrays(self) -> dict[str, NDArray[Any]]:
        from safetensors.numpy import load

        return load(b64decode(self.text))
