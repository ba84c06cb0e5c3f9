"""The plain data that algorithms plan with. Times are in seconds and angles in radians.

Each phase states a Requirement. Main gathers those of one action into a Demand, and hands all the
demands to the algorithm that claims the legs. That one returns a Route, and each phase then plans
against it from a Cue.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ahmss_core.affordance import Fade
from ahmss_core.arrays import Array
from ahmss_core.body import Body
from ahmss_core.manner import WalkingManner
from ahmss_core.motion import Excerpt
from ahmss_core.obstacles import Obstacles
from ahmss_core.skeleton import Side
from ahmss_core.spatial import Place
from ahmss_core.trackers import Tracks
from ahmss_core.traffic import Mover
from ahmss_core.world import Person, World

Claim = Literal["legs", "head", "left hand", "right hand"]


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
    traffic: tuple[Mover, ...] = ()
    """The people and robots that a route must keep clear of."""
    clear_of: Mover | None = None
    """Someone's way, which the person is asked to step out of."""
    unheeded: tuple[str, ...] = ()
    """Objects that are no fixed obstacles, as they may move on."""

    @property
    def obstacles(self) -> Obstacles:
        return Obstacles.of(self.world).without(*self.unheeded)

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
class Touch:
    """Where a wrist must be at some moments. Touches with the same key share one choice of option."""

    key: str
    side: Side
    times: Array
    """From the start of the phase in a Requirement, and of the action in a Demand."""
    wrists: Array
    """(option, time, 7): world position, then rotation."""
    states: tuple[dict[str, float], ...]
    """At each time, the values by `OBJECT.STATE` that differ from the world as planned."""


@dataclass(frozen=True, eq=False)
class Requirement:
    claims: tuple[Claim, ...] = ()
    seconds: float = 0.0
    touches: tuple[Touch, ...] = ()
    place: Place | None = None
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
class Demand:
    """What one action asks of the legs."""

    object: str
    seconds: float
    earliest: float
    """The scene time before which the action may not start."""
    max_speed: float = 0.0
    """Zero if the person must stand still for it."""
    touches: tuple[Touch, ...] = ()
    place: Place | None = None


@dataclass(frozen=True, eq=False)
class Arrival:
    """When and how the legs meet one demand."""

    action_times: Array
    scene_times: Array
    """Pairs of moments. The legs shift an action, and may stretch it while the hand takes a long way."""
    options: dict[str, int] = field(default_factory=dict)
    """The chosen option of each touch, by key."""
    bends: Array = field(default_factory=lambda: np.zeros((1, 4)))
    """At each scene time: the trunk's lean, side bend and twist, and the depth of the squat."""
    wrists: dict[Side, Array] = field(default_factory=dict)
    """Where in the world each hand first touches, so that the other can keep out of its way."""

    def scene_time(self, action_time: float) -> float:
        within = min(max(action_time, self.action_times[0]), self.action_times[-1])
        return float(np.interp(within, self.action_times, self.scene_times) + action_time - within)


@dataclass(frozen=True, eq=False)
class Changes:
    """How state values are to change while the body goes along with a hand."""

    names: tuple[str, ...]
    times: Array
    values: Array
    """(time, name)."""


@dataclass(frozen=True, eq=False)
class Route:
    """Where the body will be. It stays at the last place after `end`."""

    times: Array
    places: Array
    """(time, 4): the pelvis's x, y, z and heading."""
    rest: Array
    """The posture that a reach starts from."""
    end: float
    seated: bool = False
    choice: int = 0
    """Which of the alternative lists of demands it meets."""
    arrivals: tuple[Arrival, ...] = ()
    footsteps: Array = field(default_factory=lambda: np.zeros((0, 6)))
    """(step, 6): 0 for left or 1 for right, lift and landing time, then the ankle's x, y and yaw."""
    changes: tuple[Changes, ...] = ()
    load: tuple[float, float] = (0.0, 0.0)
    """How far what both hands have, or a bowed body, reaches ahead of the pelvis, and to either side."""

    def changes_after(self, time: float) -> list[Changes]:
        return [each for each in self.changes if each.times[-1] > time]

    def places_at(self, times: Array) -> Array:
        return np.stack([np.interp(times, self.times, column) for column in self.places.T], axis=-1)


@dataclass(frozen=True, eq=False)
class Cue:
    """When a phase runs. One that goes on for as long as something is held or sat on has no route."""

    start: float
    end: float
    route: Route | None = None
    arrival: Arrival | None = None
    action_start: float = 0.0
    """When the phase starts, in the action's own time."""


Alternatives = tuple[tuple[Demand, ...], ...]
"""The same actions' demands for each way to share out the hands, the preferred way first."""
