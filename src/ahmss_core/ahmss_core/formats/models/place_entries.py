"""These models say where an object, or something of it, is put. They use metres and degrees."""

from pydantic import Field

from ahmss_core.file_model import FileModel, Name
from ahmss_core.formats.models.field_types import Length, Triple
from ahmss_core.formats.yaml_text.expressions import Number


class PosedEntry(FileModel):
    part: str = ""
    """It moves with this part, and is given in that part's frame. By default it is fixed to the object."""
    at: Triple = (0.0, 0.0, 0.0)
    """This is its x, y and z, in metres."""
    rpy: Triple = (0.0, 0.0, 0.0)
    """This is its roll, pitch and yaw, in degrees."""


class PlaceEntry(FileModel):
    at: tuple[Number, Number] = (0.0, 0.0)
    """This is its x and y, in metres."""
    heading: Number = 0.0
    """This is its direction, in degrees from x toward y."""


class PlacementEntry(PlaceEntry):
    base: Number = 0.0
    """The height of the floor that it stands on."""


class OpeningEntry(FileModel):
    """A gap, from the floor up, in any wall that the object stands in."""

    width: Length
    """This is the width of the gap."""
    height: Length
    """This is the height of the gap."""


class MountEntry(FileModel):
    """How an object sits on an upright face, with its x axis facing out."""

    at: Triple = (0.0, 0.0, 0.0)
    """This point of its back touches that face."""


class LeadsUpEntry(FileModel):
    """How an object that rises along its x axis is made to meet an upper floor."""

    edge: Number = 0.0
    """The edge of that floor is at this x."""
    parameters: dict[Name, list[float | str] | float | str] = Field(default={})
    """These values make it rise by `climb` metres. Each sum may use those before it."""
