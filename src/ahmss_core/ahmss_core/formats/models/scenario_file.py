"""These models say what a scenario file may hold. Lengths are in metres and angles in degrees."""

from itertools import pairwise
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator

from ahmss_core.body.manner import MannerName
from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, Format, matching, within
from ahmss_core.formats.colors import read_light_color
from ahmss_core.formats.models.field_types import StateValue, file_or_entry, one_or_more
from ahmss_core.formats.models.human_file import Build, Mass, Stature
from ahmss_core.formats.models.looks_entry import Default, LooksEntry
from ahmss_core.geometry.driving import FASTEST
from ahmss_core.scene.attitudes import Attitude
from ahmss_core.scene.optics import Lighting
from ahmss_core.scene.phase import MAX_SECONDS
from ahmss_core.scene.support import SupportKind

MAX_DISTANCE = 10_000.0
MAX_DURATION = 86_400.0
MAX_HUMANS, MAX_OBJECTS, MAX_TYPES = 1000, 10_000, 200


def one_word(id: str) -> str:
    if id.split() != [id] or not id.isprintable() or set(id) & set(".:=$,") or id == "while":
        raise ValueError(f"{id!r} cannot be an id. Use one word without . : = , or $, other than 'while'")
    return id


def _script(lines: Any) -> Any:
    if isinstance(lines, str):
        raise ValueError(
            "'script' is a list. Put each command on a line of its own, after a dash: `- ACTION`"
        )
    return [] if lines is None else lines


def _attitudes(given: Any) -> Any:
    for each in given.values() if isinstance(given, dict) else [given]:
        if each not in get_args(Attitude):
            raise ValueError(unknown_name("way to treat a robot", str(each), get_args(Attitude)))
    return given


def _or_empty(empty: Any) -> BeforeValidator:
    """Return a validator by which a key with nothing after it holds `empty`."""
    return BeforeValidator(lambda value: empty if value is None else value)


Id = Annotated[str, AfterValidator(one_word)]
Coordinate = Annotated[float, within(-MAX_DISTANCE, MAX_DISTANCE, "metres")]
Spot = Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)]
"""This is an x and y, and perhaps the height of the floor that is meant."""
Degrees = Annotated[float, within(-3600, 3600, "degrees")]
OwnFrame = Annotated[str, matching(r"[A-Za-z_][A-Za-z0-9_/-]{0,99}", "a tf frame, with no / first")]


class HumanEntry(FileModel):
    at: Spot | None = None
    """The person starts at this x and y. A third number is the height of the floor that is meant."""
    heading: Degrees | None = None
    """The person faces this way, in degrees from x toward y."""
    height: Stature | None = None
    """This is in metres. By default it is the body's."""
    mass: Mass | None = None
    """This is in kilograms. By default it is the body's, scaled to the height."""
    build: Build | None = None
    """It gives the mass for the height."""
    looks: Annotated[
        LooksEntry, BeforeValidator(lambda given: given, json_schema_input_type=Default | LooksEntry)
    ] = LooksEntry()
    """These are the skin, hair and clothes, which never change the motion."""
    body: str | None = None
    """This is `default`, `woman`, a percentile such as `woman_p5`, or the path of a human file."""
    pace: Annotated[float, within(0.5, 1.5)] = 1.0
    """This scales the speed of every action but `wait`. Without it, that of the manner holds."""
    manner: MannerName | None = None
    """This changes gait, stance and pace. Without it, that of the human file holds."""
    seated_on: str | None = None
    """The person starts on this seat, in place of `at`."""
    lying_on: str | None = None
    """The person starts on this bed, in place of `at`."""
    posture: SupportKind | None = None
    """The person starts so on the floor, with the pelvis over `at`."""
    holding: str | None = None
    """This object starts in the right hand, and is given no place of its own."""
    near_robots: Annotated[Attitude | dict[str, Attitude], BeforeValidator(_attitudes)] = "make_way"
    """This says how the person treats every robot, or each by its id."""
    ignores: Annotated[list[str], one_or_more(str)] = Field(default=[])
    """The person does not avoid these people and robots."""
    script: Annotated[list[Any], BeforeValidator(_script)] = Field(default=[])
    """The person does these steps: commands, loops and choices."""


class PathEntry(FileModel):
    through: list[tuple[Coordinate, Coordinate]] = Field(min_length=1, max_length=10_000)
    """The robot goes through these points after its `at`."""
    speed: Annotated[float, within(0.01, FASTEST, "m/s")] | None = None
    """This is in m/s. Without it or `times`, it is 0.5."""
    times: list[float] | None = None
    """The robot is at each point at this scene time. A point that is given twice is a wait."""
    start: Annotated[float, within(0, MAX_SECONDS, "seconds")] = 0.0
    """The robot sets off after so many seconds."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_spots(cls, given: Any) -> Any:
        return {"through": given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _has_one_pace(self) -> Self:
        if self.times is not None:
            if self.speed is not None:
                raise ValueError("a path has 'speed' or 'times', not both")
            if len(self.times) != len(self.through):
                raise ValueError(f"'times' needs one for each of the {len(self.through)} spots of 'through'")
            if self.times[0] < self.start or any(b <= a for a, b in pairwise(self.times)):
                raise ValueError("'times' must rise, from 'start' on")
        return self


class CmdVelEntry(FileModel):
    """A mobile base that takes velocities. `yes` will do."""

    speed: Annotated[float, within(0.01, FASTEST, "m/s")] = 1.0
    """This is the top speed, in m/s."""
    turn_rate: Annotated[float, within(10, 720, "degrees a second")] = 120.0
    """This is the fastest turn, in degrees a second."""
    acceleration: Annotated[float, within(0.05, 20, "m/s²")] = 2.5
    """This is the most, in m/s²."""
    turn_acceleration: Annotated[float, within(20, 3600, "degrees/s²")] = 360.0
    """This is the most, in degrees/s²."""
    sideways: bool = False
    """If true, the robot obeys `linear.y`."""
    stamped: bool = False
    """If true, commands are TwistStamped. The stamp is not read."""
    odom_frame: OwnFrame = "odom"
    """This frame lies where the robot started, but for drift."""
    base_frames: Annotated[list[OwnFrame], Field(min_length=1, max_length=5), one_or_more(str)] = Field(
        default=["base_footprint", "base_link"]
    )
    """Each hangs from the one before, and all lie at the robot's origin."""
    localized: bool = True
    """If true, we publish `odom_frame` in the root, so that the base is where the robot truly is."""
    drift: Annotated[float, within(0, 0.2)] = 0.0
    """This is the standard deviation of odometry's relative errors, and of its veer in radians a metre."""


def _mapping_or_flag(given: Any) -> Any:
    """Return the settings that `yes` and `no` stand for. Anything else is left as it is."""
    if given is None or isinstance(given, dict | CmdVelEntry):
        return given
    try:
        return {} if TypeAdapter(bool).validate_python(given) else None
    except ValueError:
        raise ValueError(
            "'cmd_vel' is yes, or settings such as {speed: 0.5}. Its topic is ID/cmd_vel"
        ) from None


class LinkEntry(FileModel):
    source: str = Field(alias="from")
    """The state follows this one, given as OBJECT.STATE."""
    to: tuple[StateValue, StateValue] = (0.0, 1.0)
    """It goes through this range as the other goes from 0 to 1."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_a_state(cls, given: Any) -> Any:
        return {"from": given} if isinstance(given, str) else given


def _id_or_point(given: Any) -> Any:
    if not (given is None or isinstance(given, str) or (isinstance(given, list | tuple) and len(given) == 3)):
        raise ValueError("'looks_at' is the id of an object or a person, or [x, y, z]")
    return given


class ObjectEntry(FileModel):
    """Any other key is a parameter of the type."""

    model_config = ConfigDict(extra="allow")

    type: str = ""
    """This is a type's name or file. An entry with none adds to the model of the `world` that has its id."""
    at: Spot | None = None
    """This is the middle of its footprint. A third number is the height of the floor that is meant."""
    heading: Degrees | None = None
    """Its front faces this way, in degrees from x toward y."""
    rests_on: str | None = None
    """It stands on this OBJECT or OBJECT.SURFACE. Without `at`, it gets a free spot there."""
    attached_to: str | None = None
    """It is mounted on this OBJECT, OBJECT.PART or OBJECT.FRAME, or is worn, as on `ann.head`."""
    offset: tuple[Coordinate, Coordinate, Coordinate] | None = None
    """This is its x, y and z on that mount."""
    rpy: tuple[Degrees, Degrees, Degrees] | None = None
    """This is its roll, pitch and yaw on that mount."""
    looks_at: Annotated[
        tuple[Coordinate, Coordinate, Coordinate] | str | None, BeforeValidator(_id_or_point)
    ] = None
    """In place of `rpy`, a camera or a light starts turned to this point, object or person."""
    path: PathEntry | None = None
    """It is a robot that follows this path."""
    frame: Annotated[str, matching(r"[^/\s]\S{0,199}", "a tf frame, with no / first")] | None = None
    """It is a robot that follows this tf frame."""
    cmd_vel: Annotated[
        CmdVelEntry | None,
        BeforeValidator(_mapping_or_flag, json_schema_input_type=bool | CmdVelEntry | None),
    ] = None
    """It is a robot that takes velocities."""
    state: Annotated[dict[str, StateValue], _or_empty({})] = Field(default={})
    """These states start at these values, from 0 to 1."""
    links: Annotated[dict[str, LinkEntry], _or_empty({})] = Field(default={})
    """Each of these states follows another object's."""


class WorldEntry(FileModel):
    """A Gazebo world. The file's name alone will do."""

    file: str
    """This is a .world or .sdf file."""
    models: Annotated[list[str], one_or_more(str), _or_empty([])] = Field(default=[])
    """Folders that hold the models which it includes."""
    without: Annotated[list[str], one_or_more(str), _or_empty([])] = Field(default=[])
    """Models to leave out."""


def _color_or_grey(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return given
    try:
        return [float(given)] * 3
    except (TypeError, ValueError):
        return read_light_color(str(given))


Share = Annotated[float, within(0, 1)]
LightColor = Annotated[
    tuple[Share, Share, Share],
    BeforeValidator(_color_or_grey, json_schema_input_type=str | tuple[Share, Share, Share]),
]


class LightingEntry(FileModel):
    """Each colour is "#rrggbb", or red, green and blue from 0 to 1, or one such number for a grey."""

    ambient: LightColor = Lighting.ambient
    """This light falls on everything alike."""
    background: LightColor = Lighting.background
    """A camera sees this where nothing is."""
    shadows: bool = Lighting.shadows
    """If true, suns and spots cast shadows. Each then has the scene drawn twice more."""


class Seeded(FileModel):
    seed: Annotated[int, Field(ge=0)] | None = None
    """All random values are drawn from this, and so is each person's manner."""


class ScenarioFile(Seeded):
    format: Format
    """This is the version of the file format, which is 1."""
    duration: Annotated[float, within(0.001, MAX_DURATION, "seconds")] | None = None
    """The run lasts so many seconds. By default it ends with the scripts."""
    looks: Default = "usual"
    """With `varied`, the seed draws all of people's looks that their entries do not give."""
    colors: Default = "usual"
    """With `varied`, it draws the `color` of each object that has none."""
    library: str | None = None
    """Clips come from the motion library in this file."""
    world: Annotated[
        WorldEntry | None, BeforeValidator(file_or_entry, json_schema_input_type=str | WorldEntry | None)
    ] = None
    """The models of this Gazebo world become objects."""
    object_folders: list[str] | None = None
    """Folders of object types. By default `objects`, beside this file."""
    lighting: Annotated[LightingEntry, _or_empty({})] = LightingEntry()
    """Cameras see by this light, and that of any lamps."""
    trackers: Annotated[dict[Id, str], _or_empty({})] = Field(default={})
    """A file of tracker poses, by the person who wears them."""
    types: Annotated[dict[Id, dict[str, Any]], Field(max_length=MAX_TYPES), _or_empty({})] = Field(default={})
    """Object types, as their files would have them."""
    humans: Annotated[dict[Id, HumanEntry], Field(max_length=MAX_HUMANS), _or_empty({})] = Field(default={})
    """These are the people, by id."""
    objects: Annotated[dict[Id, ObjectEntry], Field(max_length=MAX_OBJECTS), _or_empty({})] = Field(
        default={}
    )
    """These are the objects, by id."""
