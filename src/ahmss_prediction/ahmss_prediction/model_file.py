"""Model files are safetensors: a JSON header and plain numbers, so loading one runs no code."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ahmss_core.errors import InputError
from ahmss_core.file_model import FORMAT, FileModel, Format
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_core.math.arrays import Array
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_prediction.features import features_of
from ahmss_prediction.masses import GROUPS, Masses
from ahmss_prediction.model import METHODS, Model, Recipe
from ahmss_prediction.state import state_at
from ahmss_prediction.track import POINTS, Track

MOST_MEGABYTES = 32
KEY = "ahmss_prediction"
_MASS_SHAPES = {"kilograms": "g", "shares": "gp", "spreads": "gpp"}


class ModelHeader(FileModel):
    """The header holds everything about a model but its arrays."""

    format: Format
    method: str
    features: str
    longest: float
    settings: Annotated[dict[str, float], Field(max_length=20)]
    digest: str
    """This is the arrays' SHA-256, since a damaged number would otherwise pass for a good one."""


def save_model(model: Model, path: str | Path) -> None:
    arrays = {
        n: np.ascontiguousarray(a) for n, a in (model.masses._asdict() | model.regressor.arrays).items()
    }
    header = ModelHeader(
        format=FORMAT,
        method=model.method,
        features=model.features,
        longest=model.longest,
        settings=model.settings,
        digest=_digest(arrays),
    )
    with replacing(Path(path), file_kinds.MODEL) as draft:
        draft.write_bytes(save(arrays, {KEY: header.model_dump_json()}))


def load_model(path: str | Path) -> Model:
    """Return the model in a file. Raise InputError for anything but a whole model of a known format."""
    path = Path(path)
    if not is_file(path):
        raise InputError("there is no such model file. Make one with `ahmss predict train`", str(path))
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise InputError(f"a model file may be at most {MOST_MEGABYTES} MiB")
        with safe_open(path, "numpy") as file:
            text, names = (file.metadata() or {}).get(KEY), file.keys()
            if text is None or any(file.get_slice(name).get_dtype() not in ("F32", "F64") for name in names):
                raise InputError("this is not a model from `ahmss predict train`")
            return _model(
                ModelHeader.model_validate_json(text), {name: file.get_tensor(name) for name in names}
            )
    except InputError as error:
        problem = error.problem
    except SafetensorError:
        problem = "this is not a model from `ahmss predict train`, or it is cut short"
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        problem = f"the model's header is wrong at '{'.'.join(map(str, first['loc']))}': {reason}"
    except OSError as error:
        problem = f"cannot be read: {error.strerror or error}"
    raise InputError(problem, str(path))


def _model(header: ModelHeader, arrays: dict[str, Array]) -> Model:
    Recipe(header.method, header.features, header.longest)  # which checks them
    if _digest(arrays) != header.digest:
        raise InputError("the model is damaged: its numbers do not match its digest. Train it again")
    method = METHODS[header.method]
    sizes = {"g": len(GROUPS), "p": len(POINTS), "x": 3}
    _check(arrays, _MASS_SHAPES, sizes)
    masses = Masses(*(arrays[name] for name in Masses._fields))
    blank = state_at(Track(np.zeros(1), np.zeros((1, len(POINTS), 3))), np.array([0]), masses)
    count = features_of(blank, masses, header.features).shape[1]
    _check(arrays, method.SHAPES, sizes | {"f": count, "h": count + 1})
    if (arrays["scale"] <= 0).any():
        raise InputError("the model's array 'scale' must be above zero")
    regressor = method({name: arrays[name] for name in method.SHAPES})
    return Model(header.method, header.features, header.longest, header.settings, masses, regressor)


def _check(arrays: dict[str, Array], shapes: dict[str, str], known: dict[str, int]) -> None:
    """Raise InputError unless the arrays are finite and of these shapes.

    A shape has a letter for each axis, and a letter has one size throughout.
    """
    sizes = dict(known)
    for name, letters in shapes.items():
        shape = arrays[name].shape if name in arrays else ()
        wanted = tuple(sizes.setdefault(letter, size) for letter, size in zip(letters, shape, strict=False))
        if len(shape) != len(letters) or shape != wanted or 0 in shape or not np.isfinite(arrays[name]).all():
            raise InputError(f"the model's array '{name}' is missing, of the wrong shape, or not finite")


def _digest(arrays: dict[str, Array]) -> str:
    return sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays))).hexdigest()
