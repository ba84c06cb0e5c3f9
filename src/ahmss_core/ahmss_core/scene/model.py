"""What does not change as a run plays: each object's geometry and knowledge, and each body.

Angles are in radians. A `part` of "" is the object's own frame.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Literal

from ahmss_core.body.manner import WalkingManner
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.scene.affordance import Affordance, Phase
from ahmss_core.scene.patches import Patch
from ahmss_core.spatial import Place, Pose, Vec, about, scale

FLOOR = "floor"
SCAN = "scan"  # the name of a scanner's tf frame and topic, below its object's


@dataclass(frozen=True)
class Shape:
    """A piece, centred on its pose. `size` is its full extent; a cylinder's axis is z.

    Every solid one is convex. A mesh is only drawn, and boxes that are not `visible` are solid for it.
    """

    name: str
    kind: Literal["box", "cylinder", "sphere", "mesh"]
    part: str
    pose: Pose
    size: Vec
    color: tuple[float, float, float, float]
    """sRGB and opacity, from 0 to 1."""
    solid: bool = True
    """Whether bodies must keep out of it. Water and light are not solid."""
    glows: bool = False
    visible: bool = True
    patch: Patch | None = None
    """A mesh's triangles, in a box of size 1."""


@dataclass(frozen=True)
class Part:
    """A piece that one state value moves. As that goes from 0 to 1 the joint goes through `span`."""

    parent: str
    origin: Pose
    joint: Literal["hinge", "slider", "stretch"]
    axis: Vec
    state: str
    span: tuple[float, float]

    def travel(self, value: float) -> float:
        return self.span[0] + (self.span[1] - self.span[0]) * value

    def pose(self, value: float) -> Pose:
        """In the parent part."""
        if self.joint == "hinge":
            return self.origin @ Pose(rotation=about(self.axis, self.travel(value)))
        if self.joint == "slider":
            return self.origin @ Pose(scale(self.axis, self.travel(value)))
        return self.origin

    def scale(self, value: float) -> Vec:
        """A stretch scales its shapes along its axis, and hides them at zero."""
        if self.joint != "stretch":
            return 1.0, 1.0, 1.0
        factor = self.travel(value)
        x, y, z = (factor if along or factor <= 0.0 else 1.0 for along in self.axis)
        return x, y, z


@dataclass(frozen=True)
class Frame:
    part: str
    pose: Pose


@dataclass(frozen=True)
class Grip:
    """Where and how a right hand takes hold; the left hand does the mirror image."""

    part: str
    at: Vec
    """The middle of what the hand closes on, or the spot that a fingertip presses."""
    fingers: Vec
    palm: Vec
    """The ways that the straight fingers point and the palm faces."""
    style: Literal["wrap", "pinch", "press"]
    radius: float
    spin: float
    """How far the hand may turn either way about the part's z axis through `at`."""
    axis: Vec | None = None
    """Of what the hand wraps, if that does not lie along the knuckles."""
    apart: float = 0.0
    """For a grip of both hands: how far apart they are, to either side of `at`."""


@dataclass(frozen=True)
class Surface:
    """A level rectangle to rest or sit on, centred on its pose."""

    part: str
    pose: Pose
    size: tuple[float, float]
    spot: Place
    """Where a thing rests by default, in the surface's frame."""


@dataclass(frozen=True)
class Enclosure:
    """A box, centred on its pose. An action on what is inside it `needs` a condition first."""

    part: str
    pose: Pose
    size: Vec
    needs: str


@dataclass(frozen=True)
class Vessel:
    """What the quality check needs to know of something to drink from."""

    content: str
    """The state that says how full it is."""
    rim: str
    """The frame in the middle of the rim, whose z is up."""
    rim_radius: float
    drink: str
    at_mouth: str
    """The affordance in which it may tilt, and the phase of that in which the rim is on the lips."""


@dataclass(frozen=True)
class Drive:
    """What moves a thing that no hand does: a tf frame, or else a timetable."""

    frame: str = ""
    keys: tuple[Vec, ...] = ()
    """Time, x and y, with straight lines between."""
    heading: float = 0.0
    """At the first key."""


@dataclass(frozen=True)
class Scanner:
    """A fan of beams about the z of its pose, `rate` times a second."""

    part: str
    pose: Pose
    nearest: float
    furthest: float
    first_angle: float
    angle_step: float
    beams: int
    rate: float


@dataclass(frozen=True, eq=False)
class Thing:
    """One object of a scene, built from its type and parameters."""

    id: str
    type: str
    shapes: tuple[Shape, ...] = ()
    parts: dict[str, Part] = field(default_factory=dict)
    """Parents come before their children."""
    frames: dict[str, Frame] = field(default_factory=dict)
    grips: dict[str, tuple[Grip, ...]] = field(default_factory=dict)
    """Each name has one or more alternatives, such as the two sides of a door."""
    surfaces: dict[str, Surface] = field(default_factory=dict)
    stances: tuple[Place, ...] = ()
    states: tuple[str, ...] = ()
    affordances: dict[str, Affordance] = field(default_factory=dict)
    while_held: Phase | None = None
    while_supporting: Phase | None = None
    vessel: Vessel | None = None
    drive: Drive | None = None
    scanner: Scanner | None = None
    enclosure: Enclosure | None = None

    @cached_property
    def drawn(self) -> tuple[Shape, ...]:
        """Its visible shapes. An opaque one counts as solid here, if hidden ones are solid on its part."""
        backed = {each.part for each in self.shapes if not each.visible}
        return tuple(
            replace(each, solid=True)
            if each.part in backed and each.color[3] == 1 and not each.glows
            else each
            for each in self.shapes
            if each.visible
        )

    def offers(self, name: str) -> bool:
        """Whether another object's affordance can refer to this name in it."""
        return any(name in names for names in (self.frames, self.grips, self.surfaces, self.states))


@dataclass(frozen=True, eq=False)
class Skin:
    """A user's own figure, fitted to one body."""

    patches: tuple[Patch, ...]
    positions: Array
    rotations: Array
    """Of all the body's joints, in the pose that the patches have."""


@dataclass(frozen=True)
class Human:
    id: str
    body: Body
    pace: float = 1.0
    """Scales walking speed, and the speed of everything else that the person does."""
    ignores: tuple[str, ...] = ()
    """Robots and people whom the person takes no notice of."""
    steps: tuple[str, ...] = ()
    """The id of each command that the script has written in it, or ""."""
    manner: WalkingManner = field(default_factory=WalkingManner)
    skin: Skin | None = None


@dataclass(frozen=True)
class StateLink:
    """One `OBJECT.STATE` that goes through `span` as another goes from 0 to 1."""

    state: str
    source: str
    span: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scene:
    things: dict[str, Thing]
    humans: dict[str, Human]
    links: tuple[StateLink, ...] = ()
    """Each comes after the one that it follows."""

    def free_id(self, stem: str) -> str:
        """The stem, with a number if an object or a person has that id."""
        ids = (f"{stem}{number}" if number > 1 else stem for number in count(1))
        return next(id for id in ids if id not in self.things and id not in self.humans)
