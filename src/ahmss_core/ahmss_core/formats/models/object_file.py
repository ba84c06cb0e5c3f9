"""These models say what an object type's file may hold. Lengths are in metres and angles in degrees."""

from typing import Annotated, Any, Literal, Self, get_args

import shapely
from pydantic import BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, Format, Name, matching
from ahmss_core.formats.colors import CHANNELS, WHITE_KELVINS, read_light_color
from ahmss_core.formats.yaml_text.expressions import LARGEST, WORKED_OUT, Number
from ahmss_core.scene.affordance import Affordance
from ahmss_core.scene.optics import FURTHEST, LEAST_PIXELS, MOST_PIXELS, LightKind
from ahmss_core.scene.phase import ConditionText, Phase
from ahmss_core.scene.support import SupportKind
from ahmss_core.spatial import cross

EVERY_WAY = 1.0, 1.0, 1.0  # the axis of a stretch that keeps its shape
AXES = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}
SWITCH_WORDS = {"on": 1, "yes": 1, "true": 1, "off": 0, "no": 0, "false": 0}


def _switched(word: Any) -> Any:
    return SWITCH_WORDS.get(str(word).lower(), word)


Length = Annotated[float, Field(gt=0, le=LARGEST), WORKED_OUT]
Offset = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Pixels = Annotated[float, Field(ge=LEAST_PIXELS, le=MOST_PIXELS, multiple_of=1), WORKED_OUT]
Triple = tuple[Number, Number, Number]
Color = Annotated[str, matching(r"#([0-9a-fA-F]{2}){3,4}", '"#rrggbb" or "#rrggbbaa"')]
StateValue = Annotated[
    float, Field(ge=0, le=1), BeforeValidator(_switched, json_schema_input_type=float | bool)
]


def one_or_more(kind: Any) -> BeforeValidator:
    """Return a validator that takes a single value as a list of one."""
    either = kind | list[kind]
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value], json_schema_input_type=either
    )


def _axis(value: Any) -> Any:
    if isinstance(value, str) and value not in AXES:
        raise ValueError(f"'axis' should be x, y, z or a direction such as [0, 1, 1], not '{value[:60]}'")
    return AXES[value] if isinstance(value, str) else value


def traits_by_name(given: Any) -> Any:
    """Return `traits` as a mapping to each trait's options. A file may give a list of names, or one name."""
    named: dict[str, Any] = {}
    for each in given if isinstance(given, list) else [given]:
        if not isinstance(each, str | dict):
            return given  # the model words the mistake
        named |= {each: {}} if isinstance(each, str) else each
    return named


Options = dict[str, Any] | None
Traits = Annotated[
    dict[str, Options],
    BeforeValidator(
        traits_by_name, json_schema_input_type=str | list[str | dict[str, Options]] | dict[str, Options]
    ),
]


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


class PosedEntry(FileModel):
    part: str = ""
    """It moves with this part, and is given in that part's frame. By default it is fixed to the object."""
    at: Triple = (0.0, 0.0, 0.0)
    """This is its x, y and z, in metres."""
    rpy: Triple = (0.0, 0.0, 0.0)
    """This is its roll, pitch and yaw, in degrees."""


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


class PlaceEntry(FileModel):
    at: tuple[Number, Number] = (0.0, 0.0)
    """This is its x and y, in metres."""
    heading: Number = 0.0
    """This is its direction, in degrees from x toward y."""


class PlacementEntry(PlaceEntry):
    base: Number = 0.0
    """The height of the floor that it stands on."""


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


Channel = Annotated[float, Field(ge=0, le=1), WORKED_OUT]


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


def file_or_entry(given: Any) -> Any:
    return {"file": given} if isinstance(given, str) else given


class ModelFiles(FileModel):
    """The key that is read before all others, since they may change what it gives."""

    model_config = ConfigDict(extra="ignore")

    urdf: Annotated[
        UrdfEntry | None, BeforeValidator(file_or_entry, json_schema_input_type=str | UrdfEntry | None)
    ] = None
    """It gives states, parts, shapes and frames."""
    sdf: str | None = None
    """A Gazebo model's file or folder, which gives the same."""


class ObjectFile(ModelFiles, TypeHeader):
    model_config = ConfigDict(extra="forbid")

    traits: Traits = Field(default={})
    """Each gives the usual affordances, with what they need found from the shapes."""
    mass: Annotated[float | None, Field(gt=0, le=LARGEST), WORKED_OUT] = None
    """In kilograms."""
    floor: bool = False
    """If true, its level tops are floors wherever there is room to stand, however like furniture they are."""
    tried_on: Name | None = None
    """`ahmss check` rests it on an object of this type, in place of a table."""
    placement: PlacementEntry | None = None
    """For a type whose parameters say where it is."""
    opening: OpeningEntry | None = None
    """The object cuts this gap in any wall that it stands in."""
    mount: MountEntry | None = None
    """The object is made to be mounted, and the studio puts it on the upright face that is clicked."""
    leads_up: LeadsUpEntry | None = None
    """The object rises to an upper floor, and the studio fits it to the edge that is clicked."""
    state: dict[Name, StateValue] = Field(default={})
    """These are its states, each with its starting value from 0 to 1."""
    parts: dict[Name, PartEntry] = Field(default={})
    """States move these parts. A parent comes before its children."""
    shapes: dict[str, ShapeEntry] = Field(default={})
    """These are drawn, and are solid."""
    frames: dict[Name, PosedEntry] = Field(default={})
    """These are named poses, such as a rim or a spout."""
    grips: dict[Name, Annotated[list[GripEntry], Field(min_length=1), one_or_more(GripEntry)]] = Field(
        default={}
    )
    """Hands hold it here. Of a list of alternatives, a person takes the one that strains them least."""
    surfaces: dict[Name, SurfaceEntry] = Field(default={})
    """Objects rest, and people sit, on these level rectangles. The default one is named `top`."""
    enclosure: EnclosureEntry | None = None
    """This space, such as the inside of a cupboard, is opened for whatever is in it."""
    enclosures: dict[Name, EnclosureEntry] = Field(default={})
    """For an object that has more than one."""
    stances: tuple[PlaceEntry, ...] = ()
    """A walk to the object ends at one of these, for a person of 1.72 m. Taller ones stand further off."""
    vessel: VesselEntry | None = None
    """This tells the quality check how it holds liquid. The trait `vessel` writes it."""
    scanner: ScannerEntry | None = None
    """This makes it a lidar, whose beams lie in the plane of this pose."""
    camera: CameraEntry | None = None
    """This gives it a camera."""
    lights: dict[Name, LightEntry] = Field(default={})
    """These light the pictures that cameras take."""
    gripper: GripperEntry | None = None
    """This makes it a robot's gripper."""
    occupancy: OccupancyEntry | None = None
    """This gives it the walls of an occupancy map."""
    while_held: Phase | None = None
    """This phase lasts as long as it is carried. Without one, it cannot be taken."""
    while_supporting: Phase | None = None
    """This phase lasts as long as it supports someone. Without one, it cannot be sat on."""
    postures: dict[SupportKind, Phase] = Field(default={})
    """These last in place of `while_supporting`, while it bears someone in another way than its usual one."""
    affordances: dict[Name, Affordance] = Field(default={})
    """These are the actions that people can do with it."""

    @property
    def every_enclosure(self) -> dict[str, EnclosureEntry]:
        """Return the enclosures by name, which is "" for the one `enclosure`."""
        return ({"": self.enclosure} if self.enclosure else {}) | self.enclosures
