"""This module holds what a user may settle about an import, by option or by mapping file."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.file_model import FileModel, Format
from ahmss_core.formats.yaml_text.document import Document
from ahmss_motions.capture.rig import MAPPABLE
from ahmss_motions.capture.take import RATES, Take

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "inch": 0.0254, "foot": 0.3048, "cmu": 0.0254 / 0.45}
AXES = ("x", "y", "z", "-x", "-y", "-z")
RESTS = ("offsets", "first-frame", "motion")


@dataclass(frozen=True)
class ImportOptions:
    """These options say how to read a capture file. What is left out is worked out from the file."""

    skeleton: Path | None = None
    units: str | None = None
    up: str | None = None
    rest: str | None = None
    mapping: Path | None = None
    rate: float | None = None

    def __post_init__(self) -> None:
        for kind, value, valid in (("up axis", self.up, AXES), ("rest pose", self.rest, RESTS)):
            if value is not None and value.lower() not in valid:
                raise InputError(unknown_name(kind, value, valid))
        if self.units is not None and not 1e-9 < (self.metres or 0.0) < 1e9:
            raise InputError(f"{unknown_name('unit', self.units, UNITS)} Or give the metres in one unit")
        if self.rate is not None and not RATES[0] <= self.rate <= RATES[1]:
            raise InputError("the rate must be from {:g} to {:g} frames a second".format(*RATES))

    @property
    def metres(self) -> float | None:
        """Return the metres in one of the file's units, or None if no valid unit was given."""
        with suppress(TypeError, ValueError):
            return UNITS.get(str(self.units).lower()) or float(str(self.units))
        return None


def _mappable(name: str) -> str:
    if name not in MAPPABLE:
        raise ValueError(unknown_name("joint", name, MAPPABLE))
    return name


class MappingFile(FileModel):
    """A mapping file gives a rig's names for some of our joints."""

    format: Format
    joints: dict[Annotated[str, AfterValidator(_mappable)], str]


def read_mapping(path: Path, take: Take) -> dict[str, int]:
    """Return the take's joint for each of ours that the file names."""
    document = Document.read(path)
    joints: dict[str, int] = {}
    for ours, theirs in document.parse(MappingFile).joints.items():
        if not theirs or theirs not in take.names:
            raise document.error(unknown_name("joint", theirs, filter(None, take.names)), "joints", ours)
        if take.names.index(theirs) in joints.values():
            raise document.error(f"'{theirs}' stands for two joints", "joints", ours)
        joints[ours] = take.names.index(theirs)
    return joints
