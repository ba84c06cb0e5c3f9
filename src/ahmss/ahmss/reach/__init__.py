"""This module is the Python API of the reach tables. `ahmss reach` is built on `ask`.

Ask a question like this:

    from ahmss import reach
    answer = reach.ask("room", "cup", place=(3.0, 1.0))
    answer.reachable, answer.best.hand, answer.best.short_by
    answer.save("reach.png")

`Arms` gives a body's inverse kinematics, for rows of x, y, z, qw, qx, qy, qz in the frame of `spine3`:

    arms = reach.Arms(answer.world.scene.humans[answer.human].body, reach.TableSpec(joints=7))
    solution = arms.solve("right", [[0.35, -0.2, 0.0, 0.707, 0, -0.707, 0]])
    posture = answer.world.people[answer.human].posture.copy()
    posture[reach.columns("right")] = solution.angles[0]

`WaistTable` gives the legs' angles for shifts of the pelvis over fixed feet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import atan2, degrees, isfinite, radians
from pathlib import Path
from typing import Any

import numpy as np

from ahmss import api
from ahmss_algorithms.manipulation.in_place import LEFT_HAND_COST
from ahmss_algorithms.postures import rest
from ahmss_algorithms.reach_tables.arm import columns, palm_in_wrist
from ahmss_algorithms.reach_tables.arms import Arms, Solution
from ahmss_algorithms.reach_tables.table import TableSpec
from ahmss_algorithms.reach_tables.verdict import Hindrance, ReachAttempt, Stand
from ahmss_algorithms.reach_tables.waist import WaistTable
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.models.scenario_file import MAX_DISTANCE
from ahmss_core.formats.scenarios.people import inside_of
from ahmss_core.geometry import hands
from ahmss_core.geometry.levels import EDGE, GROUND_LEVEL, Level, level_of_person, levels_of, lowered
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import composed, flat
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World
from ahmss_core.skeleton import GROUPS, HEADING, SIDES, SLOT, Side

__all__ = ["Answer", "Arms", "HandAnswer", "Solution", "TableSpec", "WaistTable", "ask", "columns"]

Target = str | Sequence[float]
OFF_SURFACE = 0.03  # metres from an object without grips, at which the palm touches it


@dataclass(frozen=True)
class HandAnswer:
    """This says whether one hand reaches the target, and in what trunk pose."""

    hand: Side
    reachable: bool
    hindrance: Hindrance
    obstacle: str
    """This names what is in the way, if the hand is blocked."""
    short_by: float
    """This is the palm's distance from the target, in metres, in the nearest collision-free posture."""
    turned_by: float
    """This is the hand's angle from the grip, in degrees."""
    lean: float
    squat: float
    """The hips come down by this many metres, or rise if it is negative. `lean` is in degrees."""

    def __str__(self) -> str:
        if self.reachable:
            ways = [f"leaning {self.lean:.0f}°"] * (self.lean > 4)
            ways += [f"squatting {self.squat:.2f} m"] * (self.squat > 0.04) + ["on tiptoe"] * (self.squat < 0)
            return f"{self.hand} hand: yes, {' and '.join(ways) or 'upright'}"
        if self.hindrance == "hand_turn":
            return f"{self.hand} hand: no, it gets there but is {self.turned_by:.0f}° from the grip"
        blocked = f"{self.obstacle} is in the way, and it is " * bool(self.obstacle)
        return f"{self.hand} hand: no, {blocked}{self.short_by:.2f} m short"


@dataclass(frozen=True)
class Answer:
    """An answer says whether a person can reach a target from one place, hand by hand."""

    human: str
    target: str
    point: tuple[float, ...]
    place: tuple[float, float, float]
    """This is where the person stands: x, y, and the heading in degrees."""
    hands: tuple[HandAnswer, ...]
    """The best hand comes first."""
    world: World = field(repr=False)
    """This has the person in the best hand's posture. In `world_before` they are upright."""
    world_before: World = field(repr=False)
    stand: Stand = field(repr=False)
    sources: frozenset[Path] = field(default=frozenset(), repr=False)
    """These are the files that the scenario was read from, which `save` must not replace."""
    level: Level = field(default=GROUND_LEVEL, repr=False)
    """The person is on this floor. The heights of `stand` count from it."""

    @property
    def best(self) -> HandAnswer:
        return self.hands[0]

    @property
    def reachable(self) -> bool:
        return self.best.reachable

    def as_dict(self) -> dict[str, Any]:
        asked = {name: getattr(self, name) for name in ("human", "target", "point", "place", "reachable")}
        best = {"hand": self.best.hand, "short_by": self.best.short_by}
        return {"format": 1, **asked, **best, "hands": [vars(each) for each in self.hands]}

    def save(self, path: str | Path) -> Path:
        """Draw the best hand's envelope in the scene, as a .png or a .glb."""
        from ahmss.reach.drawing import ReachFigure, draw

        worlds = self.world, self.world_before
        figure = ReachFigure(
            self.human, self.point, self.reachable, str(self), self.stand, *worlds, self.level
        )
        return draw(figure, Path(path), self.sources)

    def __str__(self) -> str:
        (x, y, heading), can = self.place, "can" if self.reachable else "cannot"
        verdict = f"{self.human} {can} reach {self.target} from {x:.2f},{y:.2f}, heading {heading:.0f}°."
        return "\n  ".join([verdict, *map(str, self.hands)])


def ask(
    scenario: api.Source | World,
    target: Target,
    *,
    human: str | None = None,
    place: Target | None = None,
    hand: str | None = None,
    table: TableSpec | None = None,
) -> Answer:
    """Return whether a person can get a hand to `OBJECT`, `OBJECT.GRIP` or a point, without a step.

    A scenario is taken as it starts. `place` is x, y and perhaps a heading; without one they face the target.
    It is on the highest floor there that is below the target.
    """
    if isinstance(scenario, World):
        world, sources = scenario, frozenset[Path]()
    else:
        loaded = api.load(scenario)
        world, sources = api.start(loaded, scripts=False).world, loaded.sources
    human = _chosen(world, human)
    if hand not in (None, *SIDES):
        raise InputError(unknown_name("hand", hand, SIDES))
    body, person, thing = world.scene.humans[human].body, world.people[human], _object_of(world, target)
    point = np.array(world.pose(thing).position if thing else _numbers(target, (3,), "a point is X,Y,Z"))
    seated, level = place is None and person.is_seated, _level_for(world, human, place, point)
    own, up = lowered(world, level), np.array([0.0, 0.0, level.height])
    pelvis = (
        own.people[human].posture[[0, 1, 2, HEADING]] if seated else _standing_at(own, human, place, point)
    )
    arms, obstacles = Arms(body, table), Obstacles.of(own).without(EDGE)
    found = []
    for side in [each for each in SIDES[::-1] if hand in (None, each)]:
        stand = Stand(body, pelvis, side, arms, seated=seated)
        goals = _goals(own, human, str(target), side, stand.shoulder()) if thing else (point - up)[None]
        found.append((stand.attempt(goals, obstacles), side, stand, goals))
    found.sort(key=lambda each: _rank(*each[:2]))
    attempt, _, stand, goals = found[0]
    upright = stand.upright()
    for joint in GROUPS["legs"] * seated:
        attempt.posture[SLOT[joint]] = upright[SLOT[joint]] = person.posture[SLOT[joint]]
    for posture in (attempt.posture, upright):
        posture[:3] += up
    return Answer(
        human,
        str(target) if thing else ",".join(f"{each:g}" for each in point),
        tuple((goals[:, :3].mean(axis=0) + up).tolist()),
        (float(pelvis[0]), float(pelvis[1]), degrees(pelvis[3])),
        tuple(_worded(each, side, body.leg) for each, side, _, _ in found),
        world.with_person(human, replace(person, posture=attempt.posture)),
        world.with_person(human, replace(person, posture=upright)),
        stand,
        sources,
        level,
    )


def _chosen(world: World, human: str | None) -> str:
    if human is None and len(world.people) != 1:
        raise InputError(
            f"say who is to reach, with --human. Valid choices: {', '.join(world.people) or 'none'}."
        )
    if human is not None and human not in world.people:
        raise InputError(unknown_name("human", human, world.people))
    return human or next(iter(world.people))


def _rank(attempt: ReachAttempt, side: Side) -> tuple[int, float]:
    """Return a key that sorts the best attempt first.

    The right hand is preferred by as much as it is in an action.
    """
    if attempt.hindrance:
        return 1, round(attempt.distance, 2)
    return 0, attempt.effort + LEFT_HAND_COST * (side == "left")


def _worded(attempt: ReachAttempt, side: Side, leg: float) -> HandAnswer:
    lean, _, _, squat = attempt.bend.tolist()
    misses = (attempt.distance, degrees(attempt.turn)) if attempt.hindrance else (0.0, 0.0)
    return HandAnswer(
        side, not attempt.hindrance, attempt.hindrance, attempt.obstacle, *misses, degrees(lean), squat * leg
    )


def _numbers(given: Target, counts: tuple[int, ...], form: str) -> list[float]:
    try:
        numbers = [float(each) for each in (given.split(",") if isinstance(given, str) else given)]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) not in counts or not all(isfinite(n) and abs(n) <= MAX_DISTANCE for n in numbers):
        raise InputError(f"{form}, in numbers up to {MAX_DISTANCE:g}, not '{given}'")
    return numbers


def _object_of(world: World, target: Target) -> str:
    """Return the id of the object that the target names, or "" for a point."""
    if not isinstance(target, str) or "," in target:
        return ""
    thing, grip = MemberRef.parse(target)
    solid = [
        id for id in world.things if len(Obstacles.of(world, [id]).solids) or world.scene.things[id].grips
    ]
    if thing not in solid:
        raise InputError(f"{unknown_name('object', thing, solid)} A point is X,Y,Z")
    if grip not in ("", *world.scene.things[thing].grips):
        raise InputError(unknown_name(f"grip of {thing},", grip, world.scene.things[thing].grips))
    return thing


def _place_numbers(place: Target) -> list[float]:
    return _numbers(place, (2, 3), "a place is X,Y or X,Y,HEADING")


def _level_for(world: World, human: str, place: Target | None, point: Array) -> Level:
    if place is None:
        return level_of_person(world, human)
    (x, y, *_), levels = _place_numbers(place), levels_of(world)
    return next((each for each in levels.under((x, y, point[2])) if each in levels.floors), GROUND_LEVEL)


def _standing_at(world: World, human: str, place: Target | None, point: Array) -> Array:
    """Return the standing pelvis's x, y, z and heading in radians, at `place` or where they are."""
    body, person = world.scene.humans[human].body, world.people[human]
    if place is None:
        x, y, heading = rest.place_over(body, rest.footprints_of(body, person))
    else:
        x, y, *given = _place_numbers(place)
        heading = radians(given[0]) if given else atan2(point[1] - y, point[0] - x)
        if inside := inside_of(Obstacles.of(world).without(EDGE), body, np.array([x, y])):
            raise InputError(f"at {x:g},{y:g} {human} would stand inside {inside}")
    return np.array([x, y, rest.standing(body)[2], heading])


def _goals(world: World, human: str, target: str, side: Side, shoulder: Array) -> Array:
    """Return palm poses on the object's grips or, if it has none, its point nearest to the shoulder."""
    (thing, name), body = MemberRef.parse(target), world.scene.humans[human].body
    wrists = [
        flat(world.pose(thing, grip.part) @ hands.wrist_on(body, grip, side, spin))
        for each, grips in world.scene.things[thing].grips.items()
        for grip in grips * (name in ("", each))
        for spin in hands.spins(grip.spin)
    ]
    if wrists:
        return composed(np.array(wrists), palm_in_wrist(body))
    solids, nudge = Obstacles.of(world, [thing]), 1e-5
    gap, *beside = solids.distance(shoulder + np.eye(4, 3, -1) * nudge, 3 * MAX_DISTANCE)
    return (shoulder - (gap - OFF_SURFACE) * (np.array(beside) - gap) / nudge)[None]
