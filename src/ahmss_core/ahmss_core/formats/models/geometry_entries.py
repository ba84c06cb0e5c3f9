"""These models give an object its shapes and its moving parts. They use metres and degrees."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ahmss_core.file_model import FileModel
from ahmss_core.formats.models.field_types import Color, Length, Offset, Triple, one_or_more
from ahmss_core.formats.models.place_entries import PosedEntry
from ahmss_core.formats.yaml_text.expressions import WORKED_OUT, Number

EVERY_WAY = 1.0, 1.0, 1.0  # the axis of a stretch that keeps its shape
AXES = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}


def _axis(value: Any) -> Any:
    if isinstance(value, str) and value not in AXES:
        raise ValueError(f"'axis' should be x, y, z or a direction such as [0, 1, 1], not '{value[:60]}'")
    return AXES[value] if isinstance(value, str) else value


class PolyhedronEntry(FileModel):
    """A mesh that is written out. Each triangle has three vertices, counted from 0."""

    vertices: tuple[tuple[Offset, Offset, Offset], ...]
    """Each is an x, y and z."""
    triangles: tuple[tuple[int, int, int], ...] = Field(min_length=1)
    """Each has the numbers of three vertices."""

    @model_validator(mode="after")
    def _has_its_vertices(self) -> Self:
        if not all(0 <= each < len(self.vertices) for corners in self.triangles for each in corners):
            raise ValueError(f"`triangles` count the {len(self.vertices)} vertices from 0")
        return self


class RepeatEntry(FileModel):
    """A row of copies, each `by` further than the last."""

    count: Annotated[float, Field(ge=0, le=200, multiple_of=1), WORKED_OUT] = 1
    """This is the number of copies."""
    by: Triple = (0.0, 0.0, 0.0)
    """Each copy is this x, y and z further on."""


class ShapeEntry(PosedEntry):
    box: tuple[Length, Length, Length] | None = None
    """These are its sides along x, y and z."""
    cylinder: tuple[Length, Length] | None = None
    """Diameter and height."""
    tube: tuple[Length, Length, Length] | None = None
    """Outer diameter, height and wall thickness."""
    sphere: Length | None = None
    """This is its diameter."""
    mesh: str | None = None
    """A glb, gltf, dae, obj or stl file."""
    submesh: str = ""
    """Of the mesh, only the node of this name."""
    centred: bool = False
    """If true, the middle of the mesh goes to `at`, in place of its origin."""
    polyhedron: PolyhedronEntry | None = None
    """This is a mesh whose vertices and triangles are written out."""
    scale: Annotated[tuple[Number, ...] | None, one_or_more(Number)] = None
    """Metres to the mesh's unit: one number, or one for each of x, y and z.

    It is on top of the unit that a dae file gives. Without either, a mesh over 15 m across is refused.
    """
    up: Literal["y", "z"] | None = None
    """This axis of the file is up. By default it is y for glTF and obj, z for stl, and what a dae says.

    With y, the file's x, -z and y are our x, y and z. A model that faces glTF's front needs `rpy: [0, 0,
    90]`.
    """
    resolution: Length | None = None
    """How far the boxes that are solid for a mesh may stand out from it. A narrower gap may be closed.

    By default it is 2% of the longest side, from 2 mm to 2 cm, and is made coarser until 128 boxes will do.
    One that is given is kept, or refused past 600 boxes.
    """
    flare: Annotated[Number, Field(ge=-60, le=60)] = 0.0
    """A tube's wall leans outward by this many degrees, about its middle."""
    mirror: Literal["", "x", "y", "xy"] = ""
    """Adds copies at the opposite x, y or both."""
    repeat: RepeatEntry = RepeatEntry()
    """This makes a row of copies."""
    color: Color | None = None
    """This is "#rrggbb" or "#rrggbbaa", in quotes. It takes the place of a mesh's own materials."""
    default_color: Color = "#b0b0b0"
    """Without `color`, this is for whatever in a mesh has no material of its own."""
    solid: bool = True
    """If false, it is only drawn, and people pass through it."""
    glows: bool = False
    """If true, it is drawn as if it gave off light."""
    visible: bool = True
    """If false, it is solid but is not drawn."""
    takes_openings: bool = False
    """If true, this box, which is thin along x, is cut by the `opening` of a door that stands in it."""
    walkable: bool = True
    """If false, people go round it even where it is low enough to step on."""

    @property
    def rgba(self) -> tuple[float, float, float, float]:
        digits = (self.color or self.default_color)[1:].ljust(8, "f")
        red, green, blue, alpha = (byte / 255 for byte in bytes.fromhex(digits))
        return red, green, blue, alpha

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms = self.box, self.cylinder, self.tube, self.sphere, self.mesh, self.polyhedron
        if sum(form is not None for form in forms) != 1:
            raise ValueError("a shape is exactly one of: box, cylinder, tube, sphere, mesh, polyhedron")
        if self.mesh is None and (self.submesh or self.centred):
            raise ValueError("`submesh` and `centred` are for a mesh")
        if self.mesh is None and ((self.scale and not self.polyhedron) or self.up or self.resolution):
            raise ValueError("`scale`, `up` and `resolution` are for a mesh")
        if self.scale is not None and (len(self.scale) not in (1, 3) or not all(self.scale)):
            raise ValueError("`scale` is one number or three, and none is zero")
        if not self.solid and (self.resolution or not self.visible):
            raise ValueError("`resolution` and `visible: no` are for a solid shape")
        if self.tube and self.tube[2] > self.tube[0] / 2:
            raise ValueError("a tube is [diameter, height, wall], and its wall is at most half its diameter")
        if self.flare and not self.tube:
            raise ValueError("`flare` is for a tube")
        if self.takes_openings and not self.box:
            raise ValueError("only a box takes openings")
        return self


class PartEntry(PosedEntry):
    joint: Literal["hinge", "slider", "stretch"]
    """A hinge turns, a slider shifts, and a stretch scales the part's shapes and hides them at zero."""
    axis: Annotated[
        Triple, BeforeValidator(_axis, json_schema_input_type=Literal["x", "y", "z"] | Triple)
    ] = AXES["z"]
    """x, y, z or a direction."""
    state: str
    """This state moves it."""
    span: tuple[Number, Number] = (0.0, 1.0)
    """As the state goes from 0 to 1, the joint goes through these degrees, metres or scales."""

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if self.span[0] == self.span[1]:
            raise ValueError("the two ends of `span` must differ")
        if not any(self.axis) or (self.joint == "stretch" and self.axis not in (*AXES.values(), EVERY_WAY)):
            raise ValueError(
                "`axis` is x, y or z, or for a hinge or slider any direction, or for a stretch [1, 1, 1]"
            )
        return self


class OccupancyEntry(FileModel):
    """Walls from the occupancy map that the object's `file` names."""

    height: Length
    """This is the height of the walls."""
    specks: Number = 0.0
    """Lone blobs no wider than this are left out."""
    unknown_is_floor: Number = 0.0
    """With 1, people may walk on unknown cells and outside the image."""
    color: Color = "#b0b0b0"
    """This is the colour of the walls."""
