"""These models make an object a lidar, a camera, a light or a gripper. They use metres and degrees."""

from typing import Annotated, Any, Self, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel
from ahmss_core.formats.colors import WHITE_KELVINS, read_light_color
from ahmss_core.formats.models.field_types import Triple
from ahmss_core.formats.models.place_entries import PosedEntry
from ahmss_core.formats.yaml_text.expressions import WORKED_OUT, Number
from ahmss_core.scene.optics import FURTHEST, LEAST_PIXELS, MOST_PIXELS, LightKind

Pixels = Annotated[float, Field(ge=LEAST_PIXELS, le=MOST_PIXELS, multiple_of=1), WORKED_OUT]
Channel = Annotated[float, Field(ge=0, le=1), WORKED_OUT]


class ScannerEntry(PosedEntry):
    range: tuple[Number, Number]
    """These are the least and the greatest distance that it measures."""
    angles: tuple[Number, Number]
    """These are the directions of its first and last beams."""
    beams: Annotated[float, Field(ge=2, le=5000, multiple_of=1), WORKED_OUT]
    """This is the number of beams in a scan."""
    rate: Annotated[float, Field(gt=0, le=100), WORKED_OUT]
    """This is the number of scans a second."""
    noise: Annotated[float, Field(ge=0, le=1), WORKED_OUT] = 0.0
    """This is the standard deviation of a range."""

    @model_validator(mode="after")
    def _has_rising_pairs(self) -> Self:
        if not (0 <= self.range[0] < self.range[1] and 0 < self.angles[1] - self.angles[0] <= 360):
            raise ValueError("`range` must rise from 0 or more, and `angles` by at most 360 degrees")
        return self


class CameraEntry(PosedEntry):
    """A pinhole camera, which looks along x with z up."""

    pixels: tuple[Pixels, Pixels] = (640, 480)
    """Width and height."""
    fov: Annotated[float, Field(ge=5, le=150), WORKED_OUT] = 70.0
    """The horizontal field of view."""
    near: Annotated[float, Field(ge=0.01, le=10), WORKED_OUT] = 0.05
    """It sees nothing nearer than this."""
    far: Annotated[float, Field(ge=0.1, le=FURTHEST), WORKED_OUT] = 50.0
    """It sees nothing further than this."""
    rate: Annotated[float, Field(gt=0, le=100), WORKED_OUT] = 10.0
    """Pictures a second."""

    @model_validator(mode="after")
    def _sees_something(self) -> Self:
        if self.near >= self.far:
            raise ValueError("`near` must be less than `far`")
        return self


def _light_kind(given: Any, info: ValidationInfo) -> Any:
    """Return a kind of light. A parameter may stand for it, by its place among the kinds."""
    kinds = get_args(LightKind)
    if given in kinds or not isinstance(given, str):
        return given
    number = info.context.names.get(given, -1) if info.context else -1
    if number not in range(len(kinds)):
        raise ValueError(unknown_name("kind of light", given, kinds))
    return kinds[int(number)]


def _channels(given: Any) -> Any:
    return read_light_color(given) if isinstance(given, str) else given


class LightEntry(PosedEntry):
    """A light for cameras' pictures. A spot and a sun shine along x."""

    kind: Annotated[LightKind, BeforeValidator(_light_kind, json_schema_input_type=LightKind | str)] = "point"
    """This is the kind of light, or a parameter that chooses it."""
    color: Annotated[
        tuple[Channel, Channel, Channel], BeforeValidator(_channels, json_schema_input_type=str | Triple)
    ] = (1.0, 1.0, 1.0)
    """Either "#rrggbb", or red, green and blue from 0 to 1."""
    temperature: Annotated[float, Field(ge=1500, le=15000), WORKED_OUT] = WHITE_KELVINS
    """In kelvins. It tints the colour."""
    intensity: Annotated[float, Field(ge=0, le=10), WORKED_OUT] = 1.0
    """This is its brightness, from 0 to 10."""
    angle: Annotated[float, Field(ge=5, le=170), WORKED_OUT] = 60.0
    """The full width of a spot's cone."""
    state: str = ""
    """The intensity is multiplied by this state."""


class GripperEntry(FileModel):
    """Fingers that close on things. The trait `gripper` writes this."""

    state: str
    """This state moves the fingers."""
    open: Annotated[float, Field(ge=0, le=1, multiple_of=1)]
    """The state has this value when they are open."""
    seconds: Annotated[float, Field(ge=0.1, le=10)] = 0.8
    """The fingers take this long from open to shut."""
    patience: Annotated[float, Field(gt=0, le=3600)] = 30.0
    """A person waits this many seconds for the gripper."""
