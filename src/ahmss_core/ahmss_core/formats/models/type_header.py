"""These models hold the keys of an object file that are read before its sums are worked out."""

from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from ahmss_core.file_model import FileModel, Format, Name
from ahmss_core.formats.colors import CHANNELS
from ahmss_core.formats.models.field_types import Offset, file_or_entry


class TypeParameter(FileModel):
    """One number; several, each with a name for sums; or a word that stands for a number."""

    help: str = ""
    """This says what it is for."""
    default: str | list[str] | None = None
    """Without a default, every object of the type must give the parameter."""
    names: tuple[str, ...] = ()
    """The parameter is a list of numbers, which sums know by these names."""
    choices: dict[str, float] = Field(default={})
    """The parameter is one of these words. In a sum, its name stands for the word's number."""
    range: tuple[float, float] = (-10_000.0, 10_000.0)
    """These are the least and the greatest value."""
    unit: str = ""
    """Messages give this for a number that is not a length in metres."""

    @property
    def is_color(self) -> bool:
        """Tell whether it may be given as "#rrggbb" too."""
        return self.names == CHANNELS


class Versioned(FileModel):
    model_config = ConfigDict(extra="ignore")

    format: Format
    """This is the version of the file format, which is 1."""


class TypeHeader(Versioned):
    """The keys that are read before any sum can be worked out."""

    help: str = ""
    """This line says what the object is."""
    parameters: dict[Name, TypeParameter] = Field(default={})
    """An object's entry may give these, and any number in the geometry may be a sum over them."""
    let: dict[Name, str] = Field(default={})
    """Each of these names stands for a sum."""
    require: dict[str, str] = Field(default={})
    """Comparisons that the parameters must meet, each with the message for when they do not."""


class UrdfEntry(FileModel):
    """A URDF, and how it is scaled, turned and lifted. The file's name alone will do."""

    file: str
    """This is the URDF's path, from the file that names it."""
    scale: Annotated[float, Field(ge=1e-4, le=1e3)] = 1.0
    """Its lengths are multiplied by this. Like `at` and `rpy`, it is a plain number and not a sum."""
    at: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    """Its root link is moved by this x, y and z."""
    rpy: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    """Its root link is turned by this roll, pitch and yaw."""


class ModelFiles(FileModel):
    """The key that is read before all others, since they may change what it gives."""

    model_config = ConfigDict(extra="ignore")

    urdf: Annotated[
        UrdfEntry | None, BeforeValidator(file_or_entry, json_schema_input_type=str | UrdfEntry | None)
    ] = None
    """It gives states, parts, shapes and frames."""
    sdf: str | None = None
    """A Gazebo model's file or folder, which gives the same."""
