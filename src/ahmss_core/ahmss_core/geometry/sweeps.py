"""Finds what a hinged or sliding part, or something that rides on it, would run into on its way."""

from math import ceil, pi
from typing import NamedTuple

import numpy as np

from ahmss_core.geometry.obstacles import HIGH, LOW, Obstacles, gaps_between, solids_in
from ahmss_core.math.arrays import Array
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World

STEP = 0.03  # metres between two samples; less than a door is thick
LEAST_STEPS, MOST_STEPS = 6, 150
SKIN = 0.009  # of each solid, which may sink into another's as where things fit closely
TOUCHING = 0.001
ROOM = 0.015  # left before what is in the way


class SweepHit(NamedTuple):
    """Names the object that moves, and the obstacle that it meets."""

    moved: str
    obstacle: str
    free: float
    """This share of the way can be gone."""


def first_hit(world: World, values: dict[str, float]) -> SweepHit | None:
    """Return the first hit as each `OBJECT.STATE` goes evenly to its value, or None.

    What overlaps from the start does not count.
    """
    owners = {MemberRef.parse(name).object for name in values}
    borne = (id for id, state in world.things.items() if state.parent in owners and state.parent_part)
    riders = {rider for id in borne for rider in world.with_riders(id)}
    driven = {
        rider for id, thing in world.scene.things.items() if thing.drive for rider in world.with_riders(id)
    }
    others = Obstacles.of(world).without(*riders, *driven, *owners)
    hits = [_hit(world, values, id, others, on_parts=True) for id in sorted(owners)]
    if riders:
        others += Obstacles.of_parts(world, sorted(owners), moving=False)
        hits += [_hit(world, values, id, others, on_parts=False) for id in sorted(riders)]
    return min(filter(None, hits), key=lambda hit: hit.free, default=None)


def _hit(
    world: World, values: dict[str, float], moved: str, others: Obstacles, *, on_parts: bool
) -> SweepHit | None:
    """Sweep one object's solids, or only those on its parts, in steps of about STEP."""
    thing, starts = world.scene.things[moved], {name: world.value(name) for name in values}
    moving = [bool(shape.part) or not on_parts for shape in thing.shapes if shape.solid]

    def swept(steps: int) -> Array:
        states = (
            {name: start + (values[name] - start) * step / steps for name, start in starts.items()}
            for step in range(steps + 1)
        )
        return solids_in([world.with_values(each) for each in states], thing)[:, moving]

    solids = swept(LEAST_STEPS)
    hop = pi / 2 * np.abs(np.diff(solids[..., : HIGH.stop], axis=0)).max(initial=0.0)
    corners = np.stack([solids[..., LOW], solids[..., HIGH]])
    if not hop or not len((others := others.near(corners, hop / 4 + ROOM)).owners):
        return None
    if hop > STEP:
        solids = swept(min(ceil(LEAST_STEPS * hop / STEP), MOST_STEPS))
    gaps = gaps_between(solids, others.solids, SKIN, 2 * SKIN + ROOM)
    gaps[:, gaps[0] < TOUCHING] = np.inf
    step, _, solid = np.nonzero(gaps < TOUCHING)
    if not len(step):
        return None
    obstacle = others.owners[solid[0]]
    roomy = gaps[: step[0], :, others.owners == obstacle].min(axis=(1, 2)) >= 2 * SKIN + ROOM
    return SweepHit(moved, str(obstacle), float(np.flatnonzero(roomy).max(initial=0) / (len(solids) - 1)))
