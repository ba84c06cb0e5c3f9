"""The plain data that algorithms plan with. Times are in seconds and angles in radians.

Each phase states a Requirement. Main gathers those of one action into a Demand, and hands all the
demands to the algorithm that claims the legs. That one returns a Route, and each phase then plans
against it from a Cue and returns a Track.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.body.manner import WalkingManner
from ahmss_core.body.model import Body
from ahmss_core.body.motion import Excerpt
from ahmss_core.body.trackers import Tracks
from ahmss_core.contracts.track import Track
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import interpolated
from ahmss_core.scene.affordance import Fade
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import SIDES, Side
from ahmss_core.spatial import Place

BodyPart = Literal["legs", "head", "left hand", "right hand"]
SupportKind = Literal["standing", "seated", "kneeling", "lying", "climbing"]
FEET = tuple(f"{side}_foot" for side in SIDES)


@dataclass(frozen=True, eq=False)
class Task:
    """One phase's work for one algorithm, with every `$name` in the settings filled in."""

    world: World
    human: str
    object: str
    settings: dict[str, Any] = field(default_factory=dict)
    side: Side | None = None
    seconds: float | None = None
    fade: Fade = "none"
    touching: bool = False
    excerpt: Excerpt | None = None
    """The library's answer to the phase's `motion`."""
    tracks: Tracks | None = None
    traffic: tuple[DynamicObstacle, ...] = ()
    """The people and robots that a route must keep clear of."""
    clear_of: DynamicObstacle | None = None
    """Someone's way, which the person is asked to step out of."""
    ignored: tuple[str, ...] = ()
    """Objects that are no fixed obstacles, as they may move on."""

    @property
    def obstacles(self) -> Obstacles:
        return Obstacles.of(self.world).without(*self.ignored)

    @property
    def body(self) -> Body:
        return self.world.scene.humans[self.human].body

    @property
    def pace(self) -> float:
        return self.world.scene.humans[self.human].pace

    @property
    def manner(self) -> WalkingManner:
        return self.world.scene.humans[self.human].manner

    @property
    def person(self) -> Person:
        return self.world.people[self.human]


@dataclass(frozen=True, eq=False)
class WristConstraint:
    """Where a wrist must be at some moments. Touches with the same key share one choice of option."""

    key: str
    side: Side
    times: Array
    """From the start of the phase in a Requirement, and of the action in a Demand."""
    wrists: Array
    """(option, time, 7): world position, then rotation."""
    states: tuple[dict[str, float], ...]
    """At each time, the values by `OBJECT.STATE` that differ from the world as planned."""


class GroundPose(NamedTuple):
    """Says where a person stands: the place in plan view, and the height and object of the ground there."""

    place: Place
    height: float = 0.0
    surface: str = FLOOR


@dataclass(frozen=True, eq=False)
class Requirement:
    claims: tuple[BodyPart, ...] = ()
    seconds: float = 0.0
    wrist_constraints: tuple[WristConstraint, ...] = ()
    place: GroundPose | None = None
    """Exactly where the person must stand when the phase begins."""
    outcome: dict[str, float] = field(default_factory=dict)
    """State values that the phase means to leave, so that later phases can plan on them."""
    afoot: bool = False
    """Whether the person must first be able to walk."""
    takes_free_legs: bool = False
    """Whether it claims the legs, and nothing else, if no other action of the line does."""
    in_use: tuple[str, ...] = ()
    """The joints and groups that the phase's `in_use` weight is for."""
    improvised: bool = False
    """Whether it follows input as that comes, so that it cannot be played ahead to validate it."""


@dataclass(frozen=True, eq=False)
class BaseConstraint:
    """What one action asks of the legs."""

    object: str
    seconds: float
    earliest: float
    """The scene time before which the action may not start."""
    max_speed: float = 0.0
    """Zero if the person must stand still for it."""
    wrist_constraints: tuple[WristConstraint, ...] = ()
    place: GroundPose | None = None


@dataclass(frozen=True, eq=False)
class TrunkBends:
    """Holds the trunk's three angles and the depth of the squat, each at some moments."""

    lean: Array
    side_bend: Array
    twist: Array
    squat: Array

    @classmethod
    def from_rows(cls, rows: Array) -> Self:
        return cls(*rows.T)

    @property
    def rows(self) -> Array:
        """The four fields as the columns of an array (moment, 4)."""
        return np.column_stack([self.lean, self.side_bend, self.twist, self.squat])


@dataclass(frozen=True, eq=False)
class TimeWarp:
    """When and how the legs meet one demand."""

    action_times: Array
    scene_times: Array
    """Pairs of moments. The legs shift an action, and may stretch it while the hand takes a long way."""
    options: dict[str, int] = field(default_factory=dict)
    """The chosen option of each touch, by key."""
    bends: TrunkBends = field(default_factory=lambda: TrunkBends.from_rows(np.zeros((1, 4))))
    """How the trunk is bent at each scene time."""
    wrists: dict[Side, Array] = field(default_factory=dict)
    """Where in the world each hand first touches, so that the other can keep out of its way."""

    def scene_time(self, action_time: float) -> float:
        within = min(max(action_time, self.action_times[0]), self.action_times[-1])
        return float(np.interp(within, self.action_times, self.scene_times) + action_time - within)


@dataclass(frozen=True, eq=False)
class StateCurves:
    """How state values are to change while the body goes along with a hand."""

    names: tuple[str, ...]
    times: Array
    values: Array
    """(time, name)."""


@dataclass(frozen=True, eq=False)
class RootTrajectory:
    """Holds the pelvis's path through the world. The pelvis stays at either end outside the times."""

    times: Array
    positions: Array
    """The x, y and z at each time."""
    headings: Array
    """These are unwrapped, so that they can be interpolated."""

    @classmethod
    def from_places(cls, times: ArrayLike, places: ArrayLike) -> Self:
        """Make one from rows of x, y, z and heading, or from a single time and row."""
        rows = np.atleast_2d(places)
        return cls(np.atleast_1d(times), rows[:, :3], rows[:, 3])

    @classmethod
    def level(cls, times: ArrayLike, ground_places: ArrayLike, height: float) -> Self:
        """Make one at a constant height, from rows of x, y and heading, or from a single time and row."""
        return cls.from_places(times, np.insert(np.asarray(ground_places, float), 2, height, axis=-1))

    @cached_property
    def places(self) -> Array:
        """The rows of x, y, z and heading that the functions of `planar` take."""
        return np.column_stack([self.positions, self.headings])

    @property
    def ground_places(self) -> Array:
        """The rows of x, y and heading."""
        return np.column_stack([self.positions[:, :2], self.headings])

    def at(self, times: Array) -> Self:
        """Return the trajectory at other times, by linear interpolation."""
        return self.from_places(times, interpolated(times, self.times, self.places))


@dataclass(frozen=True, eq=False)
class Footsteps:
    """Holds the steps in the order in which they are taken. Each field has one entry for each step."""

    sides: tuple[Side, ...] = ()
    lift_times: Array = field(default_factory=lambda: np.zeros(0))
    landing_times: Array = field(default_factory=lambda: np.zeros(0))
    ankles: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """The x, y and z of the ankle once the foot is flat."""
    yaws: Array = field(default_factory=lambda: np.zeros(0))


class Support(NamedTuple):
    """Says how a body is borne, and by what."""

    kind: SupportKind = "standing"
    object: str = FLOOR
    contacts: tuple[str, ...] = FEET
    """The joints at which the body's weight rests on something."""

    @classmethod
    def seated_on(cls, seat: str) -> "Support":
        """Return the support of someone on a seat, which is named as OBJECT or OBJECT.SURFACE."""
        return cls("seated", MemberRef.parse(seat).object, ("pelvis", *FEET))

    @property
    def is_seated(self) -> bool:
        return self.kind == "seated"


class Extent(NamedTuple):
    """Says how far a load or a bowed body reaches ahead of the pelvis and to either side, in metres."""

    ahead: float = 0.0
    aside: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Route:
    """Says where the body will be. It stays at the last place after `end`."""

    root: RootTrajectory
    rest: Array
    """The posture that a reach starts from."""
    end: float
    support: Support = field(default_factory=Support)
    """How the body is borne at the end."""
    choice: int = 0
    """Which of the alternative lists of demands it meets."""
    time_warps: tuple[TimeWarp, ...] = ()
    footsteps: Footsteps = field(default_factory=Footsteps)
    changes: tuple[StateCurves, ...] = ()
    extent: Extent = field(default_factory=Extent)

    def changes_after(self, time: float) -> list[StateCurves]:
        return [each for each in self.changes if each.times[-1] > time]


@dataclass(frozen=True, eq=False)
class PhaseTiming:
    """When a phase runs. One that goes on for as long as something is held or sat on has no route."""

    start: float
    end: float
    route: Route | None = None
    time_warp: TimeWarp | None = None
    action_start: float = 0.0
    """When the phase starts, in the action's own time."""


class Halt(NamedTuple):
    """Holds the plan that replaces a phase's own when the legs are stopped early."""

    route: Route
    track: Track


Alternatives = tuple[tuple[BaseConstraint, ...], ...]
"""The same actions' demands for each way to share out the hands, the preferred way first."""
