"""A scene is what does not change as a run plays: each object's geometry and knowledge, and each body.

Lengths are in metres and angles in radians. A `part` of "" is the object's own frame.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from itertools import count
from math import dist
from typing import Annotated, Literal

import shapely
from pydantic import Field

from ahmss_core.body.looks import Looks
from ahmss_core.body.manner import WalkingManner
from ahmss_core.body.model import Body
from ahmss_core.math.arrays import Array
from ahmss_core.math.colors import from_hex
from ahmss_core.math.planar import turned
from ahmss_core.scene.affordance import Affordance
from ahmss_core.scene.attitudes import Attitude, Attitudes
from ahmss_core.scene.optics import Light, Lighting, Pinhole
from ahmss_core.scene.patches import Patch
from ahmss_core.scene.phase import Phase
from ahmss_core.scene.robots import Drive, Gripper, Scanner
from ahmss_core.scene.support import SupportKind
from ahmss_core.spatial import Place, Pose, Vec, about, heading_of, scale

FLOOR = "floor"
FLOOR_COLOR = (0.765, 0.735, 0.69, 1.0)
PLACE_WIDTH = 0.55  # metres of a seat's front that one person takes
HIPS_BEHIND_FRONT, LEAST_BETWEEN_HIPS = 0.2, 0.4  # metres, on any seat
RESTING_SURFACE = "top"  # is meant where only its object is named
SCAN = "scan"  # the name of a scanner's tf frame and topic, below its object's


def usual_kind(thing: str) -> SupportKind:
    """Return how the object with some id bears a person, unless a file says otherwise."""
    return "standing" if thing == FLOOR else "seated"


@dataclass(frozen=True)
class Shape:
    """Describes one piece, centred on its pose. `size` is its full extent, and a cylinder's axis is z.

    Every solid one is convex. A mesh is only drawn, and boxes that are not `visible` are solid for it.
    """

    name: str
    kind: Literal["box", "cylinder", "sphere", "mesh"]
    part: str
    pose: Pose
    size: Vec
    color: tuple[float, float, float, float]
    """This is sRGB and opacity, from 0 to 1."""
    solid: bool = True
    """If true, bodies must keep out of it. Water and light are not solid."""
    glows: bool = False
    visible: bool = True
    patch: Patch | None = None
    """A mesh has its triangles here, scaled to a box of size 1."""
    walkable: bool = True
    """If true, and it is fixed, it may be a rug, a step, a slope or a floor."""


@dataclass(frozen=True)
class Part:
    """Describes a jointed piece. As its state goes from 0 to 1, the joint goes through `span`."""

    parent: str
    origin: Pose
    joint: Literal["hinge", "slider", "stretch"]
    axis: Vec
    state: str
    span: tuple[float, float]

    def travel(self, value: float) -> float:
        """Return the joint's angle, slide or scale factor at a state value."""
        return self.span[0] + (self.span[1] - self.span[0]) * value

    def pose(self, value: float) -> Pose:
        """Return the part's pose in its parent at a state value."""
        if self.joint == "hinge":
            return self.origin @ Pose(rotation=about(self.axis, self.travel(value)))
        if self.joint == "slider":
            return self.origin @ Pose(scale(self.axis, self.travel(value)))
        return self.origin

    def scale(self, value: float) -> Vec:
        """Return the factors on its shapes. A stretch scales them along its axis, and hides them at zero."""
        if self.joint != "stretch":
            return 1.0, 1.0, 1.0
        factor = max(self.travel(value), 0.0)
        x, y, z = (factor if along or factor <= 0.0 else 1.0 for along in self.axis)
        return x, y, z


@dataclass(frozen=True)
class Frame:
    """Holds a named pose on a part, such as a tap's spout."""

    part: str
    pose: Pose


@dataclass(frozen=True, eq=False)
class Contour:
    """Holds the shapes that a hand would feel, in the frame of one part."""

    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Grip:
    """Says where and how a right hand takes hold. The left hand does the mirror image."""

    part: str
    at: Vec
    """This is the middle of what the hand closes on, or the spot that a fingertip presses."""
    fingers: Vec
    palm: Vec
    """The palm faces this way, and the straight fingers point along `fingers`."""
    style: Literal["wrap", "pinch", "press", "flat"]
    radius: float
    spin: float
    """The hand may turn this far either way, about the part's z axis through `at`."""
    axis: Vec | None = None
    """This is the axis of what the hand wraps, if that does not lie along the knuckles."""
    apart: float = 0.0
    """In a grip of both hands they are this far apart, to either side of `at`."""
    pivot: float = 0.0
    """The fingers may point this much further down or up, turning about `at`, while the thing stays level.

    A load in both hands tilts with them where they turn further than that.
    """
    fit: bool = False
    """If true, the hand is shifted a little to suit the real surface, and the fingers close on that."""
    swivel: float | None = None
    """Once lifted, the thing swivels in the hand until `fingers` points this far inward of the real ones."""
    contour: Annotated[Contour | None, Field(exclude=True)] = field(default=None, repr=False)
    """This is that surface. Its Thing fills it in, so a mesh does not travel once for each grip."""


@dataclass(frozen=True)
class Belt:
    """Makes a surface carry what rests on it toward its front, at `speed` m/s, while a state is on."""

    state: str
    speed: float
    gap: float
    """A thing stops this far short of whatever is ahead of it."""


@dataclass(frozen=True)
class Surface:
    """Describes a level area to rest or sit on, in a rectangle centred on its pose. Its front is along x."""

    part: str
    pose: Pose
    size: tuple[float, float]
    spot: Place
    """A thing rests here by default, in the surface's frame."""
    outline: tuple[tuple[tuple[float, float], ...], ...] = ()
    """If it does not fill its rectangle, these rings bound its pieces and their holes."""
    places: int = 0
    """So many people can sit side by side along its front."""
    recline: float = 0.0
    """A sitter lounges on it, and leans back by up to this angle."""
    belt: Belt | None = None
    nests: tuple[Place, ...] = ()
    """If there are any, a thing is put only at one of these places in the surface's frame."""

    @property
    def area(self) -> shapely.Geometry:
        """Return the surface in its own plan view."""
        return _area_of(self.size, self.outline)

    @property
    def place_poses(self) -> list[Pose]:
        """Return about where each sitter's hips are, in its part. With no `places`, one can still sit."""
        places, ahead = max(self.places, 1), max(self.size[0] / 2 - HIPS_BEHIND_FRONT, 0.0)
        shares = ((number + 0.5) / places - 0.5 for number in range(places))
        return [self.pose @ Pose((ahead, share * self.size[1], 0.0)) for share in shares]

    def area_at(self, pose: Pose) -> shapely.Geometry:
        """Return the surface in plan view, when it is at a pose."""
        heading = heading_of(pose.rotation)
        return shapely.transform(self.area, lambda points: pose.position[:2] + turned(points, heading))

    def overhang(self, x: float, y: float) -> float:
        """Return how far a spot in the surface's frame lies beyond its edge. It is negative within."""
        if self.outline:
            point = shapely.Point(x, y)
            return float(self.area.distance(point) or -self.area.boundary.distance(point))
        return max(abs(x) - self.size[0] / 2, abs(y) - self.size[1] / 2)


@lru_cache(maxsize=256)
def _area_of(
    size: tuple[float, float], rings: tuple[tuple[tuple[float, float], ...], ...]
) -> shapely.Geometry:
    if not rings:
        return shapely.box(-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2)
    return reduce(shapely.symmetric_difference, (shapely.Polygon(ring).buffer(0.0) for ring in rings))


@dataclass(frozen=True)
class Enclosure:
    """Describes a box, centred on its pose. An action on what is inside `needs` a condition first."""

    part: str
    pose: Pose
    size: Vec
    needs: str
    name: str = ""
    """The file's one `enclosure` has none."""


@dataclass(frozen=True)
class Vessel:
    """Holds what the quality check needs to know of something to drink from."""

    content: str
    """This state says how full it is."""
    rim: str
    """This frame lies in the middle of the rim, with its z up."""
    rim_radius: float
    drink: str
    at_mouth: str
    """The rim is on the lips in this phase of `drink`, the affordance in which it may tilt."""


@dataclass(frozen=True)
class Worn:
    """Fixes an object to a person, at a pose from a mount on the body such as `head`."""

    human: str
    mount: str
    pose: Pose


@dataclass(frozen=True, eq=False)
class Thing:
    """Describes one object of a scene, as built from its type and parameters.

    It is so named because `object` is Python's. ThingState holds what changes.
    """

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
    postures: dict[SupportKind, Phase] = field(default_factory=dict)
    """These last in place of `while_supporting`, while it bears someone in another way than its usual one."""
    vessel: Vessel | None = None
    drive: Drive | None = None
    scanner: Scanner | None = None
    camera: Pinhole | None = None
    lights: tuple[Light, ...] = ()
    worn: Worn | None = None
    gripper: Gripper | None = None
    enclosures: tuple[Enclosure, ...] = ()
    mass: float | None = None
    """This is in kilograms, if the file gives it or a trait has estimated it."""
    as_in_world_file: bool = False
    """If true, it starts where a world's author put it, so it may overlap other such things, or hang."""
    is_floor: bool = False
    """If true, its level tops are floors wherever there is room to stand, however like furniture they are."""
    color: str = ""
    """Its main shapes have been given this "#rrggbb", if any."""

    def __post_init__(self) -> None:
        if parts := {each.part for grips in self.grips.values() for each in grips if each.fit}:
            contours = {part: self.contour(part) for part in parts}
            grips = {
                name: tuple(
                    replace(each, contour=contours[each.part]) if each.fit else each for each in grips
                )
                for name, grips in self.grips.items()
            }
            object.__setattr__(self, "grips", grips)

    def contour(self, part: str = "") -> Contour:
        """Return what is drawn of a part, or else what is solid, with the parts on it at their zero."""
        poses = {part: Pose()}
        for name, joint in self.parts.items():
            if joint.parent in poses and joint.joint != "stretch":
                poses[name] = poses[joint.parent] @ joint.pose(0.0)
        seen = [each for each in self.drawn if each.part in poses and (each.solid or each.patch)]
        felt = seen or [each for each in self.shapes if each.part in poses and each.solid]
        return Contour(tuple(replace(each, pose=poses[each.part] @ each.pose) for each in felt))

    @cached_property
    def drawn(self) -> tuple[Shape, ...]:
        """Return its visible shapes. An opaque one counts as solid if hidden ones are on its part."""
        backed = {each.part for each in self.shapes if not each.visible}
        return tuple(
            replace(each, solid=True)
            if each.part in backed and each.color[3] == 1 and not each.glows
            else each
            for each in self.shapes
            if each.visible
        )

    @cached_property
    def moves(self) -> bool:
        """Tell whether it is driven or worn, or has a grip on its own body to be carried or pushed by."""
        grips = (grip for grips in self.grips.values() for grip in grips)
        return bool(self.drive or self.worn) or any(not grip.part for grip in grips)

    @cached_property
    def actions(self) -> dict[str, dict[str, Affordance]]:
        """Return the affordances by the action that a command names. One that has cases has several."""
        actions: dict[str, dict[str, Affordance]] = {}
        for name, affordance in self.affordances.items():
            actions.setdefault(affordance.case.action if affordance.case else name, {})[name] = affordance
        return actions

    @cached_property
    def capacity(self) -> int:
        """Return how many people it bears at once. Places on one spot, as round a stool, count as one."""
        hips: list[Vec] = []
        for surface in (each for each in self.surfaces.values() if each.places):
            poses = surface.place_poses
            hips += [at for at, _ in poses if all(dist(at, other) > LEAST_BETWEEN_HIPS for other in hips)]
        return max(len(hips), 1)

    @property
    def is_bare_ground(self) -> bool:
        """Tell whether it is the floor, under whose id a person's own actions are offered."""
        return self.id == FLOOR

    @property
    def lasting_phases(self) -> list[Phase]:
        return [each for each in (self.while_held, self.while_supporting, *self.postures.values()) if each]

    def lasting_phase(self, kind: SupportKind) -> Phase | None:
        """Return the phase that plays while it bears someone in some way, or None if it cannot."""
        return self.while_supporting if kind == usual_kind(self.id) else self.postures.get(kind)

    def offers(self, name: str) -> bool:
        """Tell whether another object's affordance can refer to this name in it."""
        return any(name in names for names in (self.frames, self.grips, self.surfaces, self.states))


@dataclass(frozen=True, eq=False)
class Skin:
    """Holds a user's own figure, fitted to one body."""

    patches: tuple[Patch, ...]
    positions: Array
    rotations: Array
    """All the body's joints have these positions and rotations in the pose of the patches."""


@dataclass(frozen=True)
class Human:
    """Holds what does not change of a person. Person holds what does."""

    id: str
    body: Body
    pace: float = 1.0
    """Scales walking speed, and the speed of everything else that the person does."""
    attitudes: Attitudes = field(default_factory=Attitudes)
    steps: tuple[str, ...] = ()
    """Each command written in the script has its id here, or ""."""
    manner: WalkingManner = field(default_factory=WalkingManner)
    skin: Skin | None = None
    seed: int = 0
    """Algorithms draw from this what varies as the person moves. It comes of the scenario's seed and `id`."""
    looks: Looks | None = None
    """Without them, the person has the usual looks of their id."""


@dataclass(frozen=True)
class StateLink:
    """Makes one `OBJECT.STATE` go through `span` as its source goes from 0 to 1."""

    state: str
    source: str
    span: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scene:
    """Holds the objects and the people of a run, by id."""

    things: dict[str, Thing]
    humans: dict[str, Human]
    links: tuple[StateLink, ...] = ()
    """Each comes after the one that it follows."""
    floor_height: float = 0.0
    """Where it is seen from a level, all has been moved down by this many metres."""
    seed: int = 0
    """Sensors draw their errors from this. It comes of the scenario's seed."""
    lighting: Lighting = field(default_factory=Lighting)

    @cached_property
    def cameras(self) -> dict[str, Pinhole]:
        return {id: thing.camera for id, thing in self.things.items() if thing.camera}

    @cached_property
    def worn(self) -> dict[str, Worn]:
        return {id: thing.worn for id, thing in self.things.items() if thing.worn}

    @cached_property
    def belts(self) -> list[tuple[str, Surface]]:
        """Return each surface that can run, with its object's id."""
        return [
            (id, each) for id, thing in self.things.items() for each in thing.surfaces.values() if each.belt
        ]

    @property
    def floor_color(self) -> tuple[float, float, float, float]:
        """Return the sRGB and opacity of the bare ground, which has no shape to hold them."""
        if not (FLOOR in self.things and (color := self.things[FLOOR].color)):
            return FLOOR_COLOR
        red, green, blue = from_hex(color).tolist()
        return red, green, blue, 1.0

    def treated_with(self, human: str, attitude: Attitude) -> set[str]:
        """Return the robots to which a person has an attitude, and any people for whom it is named."""
        usual, named = self.humans[human].attitudes
        found = {id for id, each in named if each == attitude}
        return found | set(self.robots).difference(dict(named)) if usual == attitude else found

    def ignored_by(self, human: str) -> set[str]:
        return self.treated_with(human, "ignore")

    @cached_property
    def robots(self) -> list[str]:
        return [id for id, thing in self.things.items() if thing.drive]

    @cached_property
    def live_robots(self) -> frozenset[str]:
        """Return the robots that a user's controller drives, whose way nobody can know ahead."""
        return frozenset(id for id, thing in self.things.items() if thing.drive and thing.drive.is_live)

    @cached_property
    def grippers(self) -> dict[str, Gripper]:
        return {id: thing.gripper for id, thing in self.things.items() if thing.gripper}

    def free_id(self, stem: str) -> str:
        """Return the stem, with a number if an object or a person has that id."""
        ids = (f"{stem}{number}" if number > 1 else stem for number in count(1))
        return next(id for id in ids if id not in self.things and id not in self.humans)
