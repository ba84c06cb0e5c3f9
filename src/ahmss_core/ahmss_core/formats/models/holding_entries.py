"""These models say where an object is held, and what it holds. They use metres and degrees."""

from typing import Annotated, Literal, Self

import shapely
from pydantic import Field, model_validator

from ahmss_core.file_model import FileModel
from ahmss_core.formats.models.field_types import Length, Triple
from ahmss_core.formats.models.place_entries import PlaceEntry, PosedEntry
from ahmss_core.formats.yaml_text.expressions import WORKED_OUT, Number
from ahmss_core.scene.phase import ConditionText
from ahmss_core.spatial import cross


class GripEntry(FileModel):
    part: str = ""
    """The grip moves with this part."""
    frame: str = ""
    """In place of `part`: a frame, in which the rest is given."""
    at: Triple
    """The hand holds this point. A grip is written for a right hand, and mirrored for a left one."""
    fingers: Triple
    """The fingers point this way."""
    palm: Triple
    """The palm faces this way."""
    style: Literal["wrap", "pinch", "press", "flat"] = "wrap"
    """The fingers `wrap` it, `pinch` it against the thumb or lie `flat` on it, or one of them `press`es."""
    radius: Length = 0.01
    """This is the radius of what the fingers close on."""
    axis: Triple | None = None
    """The fingers wrap round this direction."""
    spin: Annotated[float, Field(ge=0, le=180), WORKED_OUT] = 0.0
    """The hand may come at it from up to this many degrees either way about z."""
    apart: Annotated[float, Field(ge=0, le=1), WORKED_OUT] = 0.0
    """This makes it a grip for both hands, which are this far apart on either side of `at`."""
    pivot: Annotated[float, Field(ge=0, le=60), WORKED_OUT] = 0.0
    """The hand may turn this many degrees about the level line across its fingers.

    So it points down at something low, and up at something high. Beyond that, a load in both hands tilts with
    them.
    """
    fit: bool = False
    """If true, the hand is fitted to the surface that is drawn there."""
    swivel: Annotated[float, Field(ge=-180, le=180)] | None = None
    """Once lifted, the thing swivels in the hand until `fingers` points this far inward of the real ones."""

    @model_validator(mode="after")
    def _has_directions(self) -> Self:
        if self.pivot and self.spin and self.apart:
            raise ValueError("a grip with `apart` has `pivot` or `spin`, not both")
        if self.pivot and not any(self.fingers[:2]):
            raise ValueError("with `pivot`, `fingers` needs some x or y, which says where left and right are")
        if self.fit and self.style == "press":
            raise ValueError("`fit` is for a grip that holds, and not for a `press`")
        if self.swivel is not None and (self.apart or self.spin < abs(self.swivel)):
            raise ValueError("`swivel` needs at least as much `spin`, and no `apart`")
        if self.part and self.frame:
            raise ValueError("a grip has `part` or `frame`, not both")
        if self.apart and not any(self.fingers[:2]):
            raise ValueError("with `apart`, `fingers` needs some x or y, which says where left and right are")
        if not any(cross(self.fingers, self.palm)) or (self.axis and not any(self.axis)):
            raise ValueError(
                "`fingers`, `palm` and `axis` are directions, and the palm faces across the fingers"
            )
        return self


class BeltEntry(FileModel):
    """A surface runs toward its front while a state is on."""

    state: str
    """The belt runs while this state is over 0.5."""
    speed: Annotated[float, Field(gt=0, le=2), WORKED_OUT]
    """In m/s."""
    gap: Annotated[float, Field(ge=0, le=2), WORKED_OUT] = 0.02
    """A thing stops this far short of whatever is ahead of it."""


class SurfaceEntry(FileModel):
    part: str = ""
    """The surface moves with this part."""
    at: Triple
    """This is its middle."""
    heading: Number = 0.0
    """Its front, which a sitter faces, is turned this far from x."""
    rpy: Triple = (0.0, 0.0, 0.0)
    """Makes it level on a part whose own z is not up."""
    size: tuple[Length, Length]
    """These are its depth and width."""
    outline: tuple[Annotated[tuple[tuple[Number, Number], ...], Field(min_length=3)], ...] = ()
    """Rings of x and y from `at`, if it does not fill `size`. A ring inside another is a hole."""
    spot: PlaceEntry = PlaceEntry()
    """This is the default place for what rests on it."""
    nests: tuple[PlaceEntry, ...] = ()
    """An object is put only at one of these places, and with its heading.

    It must fit within `size`. List a nest once for each heading that will do.
    """
    flush: Annotated[float, Field(ge=0, le=0.2), WORKED_OUT] = 0.0
    """Hidden solids that end within this far above or below it are made to end at it."""
    places: Annotated[float, Field(ge=0, le=100, multiple_of=1), WORKED_OUT] = 0
    """So many people can sit side by side along its front.

    A phase that names one surface with `places` may use any of the object's. Places within 0.4 m of each
    other seat one person.
    """
    recline: Annotated[float, Field(ge=0, le=35), WORKED_OUT] = 0.0
    """A sitter lounges: back onto what is within so many degrees, or else slumped forward."""
    belt: BeltEntry | None = None
    """This makes it a conveyor belt, which carries objects but not people.

    Someone who works on a travelling object waits where it will stop. The belt stands still while anyone
    reaches over it. Nothing passes from one belt to the next.
    """

    @model_validator(mode="after")
    def _has_nests_within_size(self) -> Self:
        if any(
            abs(at) > side / 2 for nest in self.nests for at, side in zip(nest.at, self.size, strict=True)
        ):
            raise ValueError("`nests` are measured from `at`, and must lie within `size`")
        return self

    @model_validator(mode="after")
    def _has_outline_within_size(self) -> Self:
        for ring in self.outline:
            if any(abs(at) > side / 2 + 0.001 for xy in ring for at, side in zip(xy, self.size, strict=True)):
                raise ValueError("`outline` is measured from `at`, and must lie within `size`")
            if not shapely.Polygon(ring).buffer(0.0).area:
                raise ValueError("each ring of `outline` must go round some area")
        return self


class EnclosureEntry(PosedEntry):
    """A space that nobody gets at until a condition holds."""

    box: tuple[Length, Length, Length]
    """An object or a surface is enclosed if its origin is in this box."""
    needs: ConditionText
    """This condition is brought about before any action on what is enclosed."""


class VesselEntry(FileModel):
    content: str
    """This state says how full it is."""
    rim: str
    """This frame is in the middle of its rim."""
    rim_radius: Length
    """This is the radius of the rim."""
    drink: str
    """This affordance drinks from it."""
    at_mouth: str
    """In this phase of that affordance, the rim is at the lips."""
