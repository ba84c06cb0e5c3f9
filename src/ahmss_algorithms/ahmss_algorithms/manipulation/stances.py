"""Where a person can be to reach a demand's touches, and how they must bend there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ahmss_algorithms.manipulation.stance_candidates import PASSING, STANDING, around, distinct_wrists
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.arm_fit import (
    FARTHEST,
    IMPOSSIBLE,
    NEAREST,
    carrying_spheres,
    fit_arm,
    shoulder_in_chest,
)
from ahmss_algorithms.postures.trunk_poses import ReachMode, from_limbs, leg_limbs, trunk_pose_table
from ahmss_core.contracts.planning import BaseConstraint, Task, WristConstraint
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.math.planar import direction, seen_from, turned, wrapped
from ahmss_core.skeleton import OTHER, OUTWARD, Side

Indices = NDArray[np.intp]
Gaps = Callable[[Array, Array, float], Array]
"""As `Surroundings.gaps`."""

SWIVELS = np.radians([5.0, 25.0, 45.0, 68.0])
BODY_GAP = 0.03
ARM_GAP = 0.01
PENETRATION_COST = 400.0  # in strain, of each metre that the body would be inside things or short of its grip
ELBOW_ROOM = 0.13  # from the pelvis to things, as a share of stature
LOAD_ROOM = 0.22  # from a working wrist to what the other hand carries
HANGING = np.array([0.02, 0.16, -0.09])  # a hand at rest, from the pelvis, as shares of stature
HAND_ROOM = 0.07
FINE_GRAIN = 1e-4
GRAINS = np.array([1, 1, 1, 2, 2, 2, 2])  # metres, then parts of a quaternion
# Of shoulder, elbow and wrist: points down the arm, too close together for a door to fit between.
ARM_POINTS = np.array(
    [(0.7, 0.3, 0.0), (0.35, 0.65, 0.0), *((0.0, 1.0 - share, share) for share in np.linspace(0.0, 1.0, 6))]
)
SHORTLIST = 60
TRIES = 400


@dataclass(frozen=True, eq=False)
class Stance:
    cost: float
    places: Array
    """(station, 3): x, y and heading. There are several where the body must go along with the hand."""
    trunk_poses: Array
    options: dict[str, int]


class ReachEvaluator:
    """Judges places for one demand, with the first touch's hand setting the way to bend."""

    def __init__(
        self, task: Task, constraint: BaseConstraint, manner: ReachMode, obstacles: Obstacles
    ) -> None:
        self.body, self.constraint, self.manner = task.body, constraint, manner
        self._people = task.world.people.keys()
        self.side = side = constraint.wrist_constraints[0].side
        busy = any(touch.side != side for touch in constraint.wrist_constraints)
        held = task.person.holds.get(OTHER[side])
        self.table = trunk_pose_table(task.body, side, manner, "busy" if busy else "full" if held else "free")
        self._other_load = carrying_spheres(task.body, OTHER[side])[-1, :3] if held and not busy else None
        self.obstacles = obstacles.near(constraint.wrist_constraints[0].wrists[..., :3], 2.2)
        self._carries = (
            manner == "standing" and task.world.scene.things[constraint.object].while_held is not None
        )
        self._walking = manner in ("passing", "following")
        self.pelvis_height = rest.standing(task.body)[2] - 0.02 * task.body.leg * self._walking

    def lifted(self, places: Array) -> Array:
        """Pelvis places (..., 4) over floor places (..., 3)."""
        return np.insert(places, 2, self.pelvis_height, axis=-1)

    def strain(self, side: Side, pelvises: Array, wrists: Array) -> tuple[Array, Array]:
        """Strain (..., bend) and elbow position (..., bend, 3) for wrists seen from pelvis places."""
        strain, elbows, same = self._fits(side, pelvises, wrists, FINE_GRAIN)
        return strain.T.take(same, axis=0), elbows.swapaxes(0, 1).take(same, axis=0)

    def easiest(self, pelvises: Array, wrists: Array, grain: float) -> tuple[Indices, Array, Array]:
        """The bend that costs least in strain and effort, that cost, and the elbow's position."""
        strain, elbows, same = self._fits(self.side, pelvises, wrists, grain)
        costs = strain + self.table.effort[:, None]
        bends = costs.argmin(axis=0)[same]
        return bends, costs[bends, same], elbows[bends, same]

    def _fits(self, side: Side, pelvises: Array, wrists: Array, grain: float) -> tuple[Array, Array, Indices]:
        """Strain (bend, pose), elbows, and which pose stands for each wrist.

        Wrists that differ by less than `grain` may share one.
        """
        local = seen_from(pelvises, wrists)
        shape, local = local.shape[:-1], local.reshape(-1, 7)
        local[:, 3:] *= np.where(local[:, 3:].sum(axis=1, keepdims=True) < 0, -1.0, 1.0)
        # Places are laid out from the hand, so many of them are the same problem turned.
        _, first, same = np.unique(
            np.round(local / (grain * GRAINS)) @ np.sqrt([2, 3, 5, 7, 11, 13, 17]), True, True
        )
        local, chests = local[first], self.table.chests
        axes = rotations.to_matrix(chests[:, 3:])
        offsets = local[:, :3] @ axes - chests[:, None, :3] @ axes
        reach = rotations.length(offsets - shoulder_in_chest(self.body, side)) / self.body.arm
        within = (reach > NEAREST) & (reach < FARTHEST - 0.035 * self._walking)
        able = np.flatnonzero(within)
        turns = local[:, 3:] @ rotations.multiply(rotations.conjugate(chests[:, None, 3:]), np.eye(4))
        in_chest = np.hstack([offsets.reshape(-1, 3).take(able, 0), turns.reshape(-1, 4).take(able, 0)])
        fit = fit_arm(self.body, side, in_chest, SWIVELS)
        strain, elbows = np.full(reach.size, 2 * IMPOSSIBLE), np.zeros((reach.size, 3))
        strain[able], elbows[able] = fit.strain, fit.elbow
        if self._other_load is not None:
            apart = rotations.length(in_chest[:, :3] - self._other_load)
            strain[able] += (np.maximum(LOAD_ROOM - apart, 0.0) / 0.04) ** 2
        elbows = elbows.reshape(offsets.shape) @ axes.swapaxes(1, 2) + chests[:, None, :3]
        elbows[~within] = 0.0
        return strain.reshape(reach.shape), elbows, same.reshape(shape)

    def body_gap(
        self, pelvises: Array, bends: Indices | int, obstacles: Obstacles, up_to: float = BODY_GAP
    ) -> Array:
        """Exact where it is below `up_to`."""
        # Probe by probe, so that points that come together are at one height, and near the same things.
        probes, radii = self.table.probes[np.reshape(bends, -1)].swapaxes(0, 1), self.table.radii
        gaps = obstacles.distance(pelvises[:, :3] + turned(probes, pelvises[:, 3]), up_to + radii.max())
        return (gaps - radii[:, None]).min(axis=0, initial=1.0)

    def arm_gap(
        self, side: Side, pelvises: Array, bends: Indices, elbows: Array, wrists: Array, obstacles: Obstacles
    ) -> Array:
        """Exact where it is near ARM_GAP, or less."""
        hands = turned(wrists[..., :3] - pelvises[:, :3], -pelvises[:, 3])
        points = ARM_POINTS @ np.stack([self._shoulders(side)[bends], elbows, hands], axis=1)
        gaps = obstacles.distance(pelvises[:, None, :3] + turned(points, pelvises[:, None, 3]), 0.1)
        gaps = np.minimum(gaps, from_limbs(points, leg_limbs(self.body, side, self.table.bones[bends])))
        return (
            gaps
            - [self.body.radii[f"left_{name}"] for name in ["upper_arm"] * 3 + ["forearm"] * 4 + ["palm"]]
        ).min(axis=1)

    def elbow_room(self, pelvises: Array, obstacles: Obstacles) -> Array:
        """Beside and behind, where the elbow goes as the hand comes up from hanging or goes back down."""
        shoulder = self.table.chests[0, :3] + shoulder_in_chest(self.body, self.side)
        elbows = shoulder + self.body.upper_arm * np.array([(-0.55, 0.3, -0.75), (0.0, 0.35, -0.9)]) * (
            1,
            OUTWARD[self.side],
            1,
        )
        gaps = obstacles.distance(pelvises[:, None, :3] + turned(elbows, pelvises[:, None, 3]), 0.2)
        return gaps.min(axis=1, initial=1.0) - self.body.radii["left_upper_arm"]

    def candidates(self) -> tuple[Array, Indices]:
        """Pelvis places with room to stand, and the option of the first touch that each was made for."""
        grid = PASSING if self.manner == "passing" else STANDING
        places = around(self.constraint.wrist_constraints[0].wrists[:, 0], self.side, grid, self.body.height)
        options = np.repeat(np.arange(len(places)), places.shape[1])
        pelvises = self.lifted(places.reshape(-1, 3))
        roomy = self._room(pelvises) > self.body.radii["pelvis"]
        return pelvises[roomy], options[roomy]

    def stances(
        self, pelvises: Array, first_options: Indices | None = None, bias: Array | None = None
    ) -> list[Stance]:
        """The best way to reach from each place that has one, cheapest first. `bias` ranks the places."""
        if not len(pelvises):
            return []
        cost = np.tile(self.table.effort, (len(pelvises), 1)) + self._facing(pelvises)[:, None]
        bias = np.zeros(len(pelvises)) if bias is None else bias
        chosen: list[tuple[WristConstraint, Indices, Array, Array]] = []
        rows = np.arange(len(pelvises))
        for touch in self.constraint.wrist_constraints:
            wrists = distinct_wrists(touch)
            own = first_options is not None and touch is self.constraint.wrist_constraints[0]
            seen = wrists[first_options][:, None] if own else wrists[None]
            strain, elbows = self.strain(touch.side, pelvises[rows, None, None], seen)
            if self.manner == "passing":  # the body goes on a little while the hand is still
                ahead = pelvises[rows] + np.pad(direction(pelvises[rows, 3]), ((0, 0), (0, 2))) * 0.13
                strain = np.maximum(strain, self.strain(touch.side, ahead[:, None, None], seen)[0])
            strain = strain.max(axis=2)
            options, elbow = np.zeros(cost.shape, dtype=np.intp), np.zeros((*cost.shape, 3))
            best = strain.argmin(axis=1)
            options[rows] = first_options[:, None] if own and first_options is not None else best
            elbow[rows] = np.take_along_axis(elbows[:, :, 0], best[:, None, :, None], axis=1)[:, 0]
            added = np.full(cost.shape, IMPOSSIBLE)
            added[rows] = strain.min(axis=1)
            cost += added
            chosen.append((touch, options, elbow, wrists[:, 0]))
            rows = np.argsort(cost.min(axis=1) + bias, kind="stable")[:SHORTLIST]

        ranked = np.argsort(cost + bias[:, None], axis=None, kind="stable")[
            : np.count_nonzero(cost < IMPOSSIBLE)
        ]
        found: dict[int, Stance] = {}
        for batch in range(0, len(ranked), TRIES):
            place, bend = np.unravel_index(ranked[batch : batch + TRIES], cost.shape)
            clear = self._has_room(pelvises[place], bend)
            for touch, options, elbow, wrists in chosen:
                at = wrists[options[place, bend]]
                clear &= (
                    self.arm_gap(touch.side, pelvises[place], bend, elbow[place, bend], at, self.obstacles)
                    > ARM_GAP
                )
            for one, how in zip(place[clear].tolist(), bend[clear].tolist(), strict=True):
                if one not in found:
                    picked = {touch.key: int(options[one, how]) for touch, options, _, _ in chosen}
                    found[one] = Stance(
                        cost[one, how], pelvises[[one]][:, [0, 1, 3]], self.table.poses[[how]], picked
                    )
            if len(found) >= min(20, len(pelvises)):
                break
        return list(found.values())

    def validate(self, times: Array, pelvises: Array, wrists: Array, gaps_at: Gaps) -> tuple[Array, Array]:
        """(time, ..., bend): cost, and metres of trouble, with the pelvis where the steps really put it."""
        strain, elbows = self.strain(self.side, pelvises, wrists)
        shoulders = self._shoulders(self.side)
        hands = turned(wrists[..., :3] - pelvises[..., :3], -pelvises[..., 3])[..., None, :]
        arm = np.stack(
            [(2 * shoulders + elbows) / 3, (shoulders + 2 * elbows) / 3, elbows, (elbows + hands) / 2],
            axis=-2,
        )
        points = pelvises[..., None, None, :3] + turned(arm, pelvises[..., None, None, 3])
        gaps = gaps_at(times, points, 0.1).min(axis=-1) - self.body.radii["left_upper_arm"]
        depth = np.maximum(0.02 - np.minimum(gaps, self.trunk_gaps(times, pelvises, gaps_at)), 0.0)
        trouble = depth + np.where(
            strain < IMPOSSIBLE, 0.0, 0.01 + 0.2 * np.minimum(strain / IMPOSSIBLE - 1.0, 0.5)
        )
        return np.minimum(strain, 12.0) + self.table.effort + PENETRATION_COST * trouble, trouble

    def trunk_gaps(self, times: Array, pelvises: Array, gaps_at: Gaps) -> Array:
        """(time, ..., bend). The legs are left out, since they go where the footsteps do."""
        upper = self.table.probes[0, :, 2] > -0.1
        points = pelvises[..., None, None, :3] + turned(
            self.table.probes[:, upper], pelvises[..., None, None, 3]
        )
        return (gaps_at(times, points, 0.15) - self.table.radii[upper]).min(axis=-1)

    def refusal(self) -> ActionFailed:
        """For when no place will do."""
        body, touch = self.body, self.constraint.wrist_constraints[0]
        name, target = touch.key.split()[0], touch.wrists[:, 0, :3].mean(axis=0)
        if name in self._people:
            name = f"the spot before {name}"
        radii = np.arange(0.05, 4.0, 0.05)
        spots = target[:2] + radii[:, None, None] * direction(np.linspace(0.0, 2 * np.pi, 32))
        room = self._room(np.insert(spots.reshape(-1, 2), 2, self.pelvis_height, axis=1)).reshape(
            spots.shape[:2]
        )
        nearest = radii[room.max(axis=1) > body.radii["pelvis"]].min(initial=radii[-1])
        shoulders = self._shoulders(self.side)
        arm, rise = FARTHEST * body.arm, target[2] - self.pelvis_height - shoulders[:, 2]
        if rise.min() > 0.75 * arm:
            highest = target[2] - rise.min() + 0.75 * arm
            cause = f"is {target[2]:.2f} m up; reach is {highest:.2f} m. Lower it"
        else:
            reach = (shoulders[:, 0] + np.sqrt(np.maximum(arm**2 - rise**2, 0.0)))[np.abs(rise) < arm].max(
                initial=0.0
            )
            cause = (
                f"is {nearest:.2f} m from the nearest place to stand; reach is {reach:.2f} m. Move it nearer"
            )
            if nearest < 0.8 * reach or not reach:
                cause = (
                    f"is {target[2]:.2f} m up, where no posture gets a hand onto it. Clear the room around it"
                )
        return ActionFailed("out_of_reach", f"{name} {cause}")

    def _shoulders(self, side: Side) -> Array:
        chests = self.table.chests
        return chests[:, :3] + rotations.rotate(chests[:, 3:], shoulder_in_chest(self.body, side))

    def _room(self, pelvises: Array) -> Array:
        """Around the legs and hips."""
        column = pelvises[:, None, :3] * np.array([[1, 1, 0.25], [1, 1, 0.55], [1, 1, 0.85]])
        return self.obstacles.distance(column, 0.3).min(axis=1)

    def _has_room(self, pelvises: Array, bends: Indices) -> NDArray[np.bool_]:
        clear = self.body_gap(pelvises, bends, self.obstacles) > BODY_GAP
        if self.manner == "standing":
            clear[clear] = self.body_gap(pelvises[clear], 0, self.obstacles) > BODY_GAP / 2
        if (
            self._carries and self.manner != "seated"
        ):  # there must be room to hold the thing, once upright again
            held = (
                self.table.chests[0, :3]
                + rest.carrying_wrist(self.body, self.side)
                + np.array([(0.0, 0.0, 0.0), (0.08, 0.0, -0.03)])
            )
            clear &= (
                self.obstacles.without(self.constraint.object)
                .distance(pelvises[:, None, :3] + turned(held, pelvises[:, None, 3]), 0.1)
                .min(axis=1)
                > 0.06
            )
        if self.manner == "passing":
            for run in (-0.55, -0.28, 0.28, 0.55):
                along = pelvises[clear] + np.pad(direction(pelvises[clear, 3]), ((0, 0), (0, 2))) * run
                column = along[:, None, :3] * np.array([[1, 1, 0.15], [1, 1, 0.45], [1, 1, 0.8], [1, 1, 1.3]])
                clear[clear] = self.obstacles.distance(column, 0.4).min(axis=1) > 0.14 * self.body.height
        return clear

    def _facing(self, pelvises: Array) -> Array:
        """Someone who stands still likes to face the work, and to have room to turn away again."""
        if self.manner != "standing":
            return np.zeros(len(pelvises))
        x, y = _to_nearest_hand(self.constraint.wrist_constraints[0], pelvises).T
        askew = wrapped(np.arctan2(y, x) - pelvises[:, 3] - OUTWARD[self.side] * 0.2) / 0.7
        cramped = np.maximum(ELBOW_ROOM * self.body.height - self._room(pelvises), 0.0) / 0.07
        return (
            askew**2
            + cramped**2
            + sum(self._brushing(each, pelvises) for each in self.constraint.wrist_constraints)
        )

    def _brushing(self, touch: WristConstraint, pelvises: Array) -> Array:
        """A hand drops to the hip last of all, and must be off the table by then."""
        late = turned(self.body.height * HANGING * (1.0, OUTWARD[touch.side], 1.0), pelvises[:, 3])
        late[:, :2] += 0.25 * (_to_nearest_hand(touch, pelvises) - late[:, :2])
        gaps = self.obstacles.distance(pelvises[:, :3] + late, HAND_ROOM)
        return (2.0 * np.clip(1.0 - gaps / HAND_ROOM, 0.0, 1.0)) ** 2


def _to_nearest_hand(touch: WristConstraint, pelvises: Array) -> Array:
    """Level offsets from each pelvis to the middle of the hand, in the option that is nearest."""
    middles = touch.wrists[:, 0, :3] + rotations.rotate(touch.wrists[:, 0, 3:], (0.0, 0.0, -0.1))
    offsets = middles[:, :2] - pelvises[:, None, :2]
    return offsets[np.arange(len(pelvises)), np.linalg.norm(offsets, axis=-1).argmin(axis=1)]
