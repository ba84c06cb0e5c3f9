"""Objects start where they could be: out of each other and the floor, and borne by something.

People, and what they hold, are measured in the first frame as in every other.
"""

from ahmss.quality.distances import TOUCHING, Distances
from ahmss.quality.gauge import Gauge
from ahmss.quality.tracks import Tracks
from ahmss_core.scene import Thing
from ahmss_core.world import World


def placement(tracks: Tracks) -> list[Gauge]:
    if tracks.offset + tracks.own.start > 0:
        return []
    gauges = [Gauge(f"start_thing_{name}", 1.0, "cm") for name in ("into_thing", "into_floor", "on_air")]
    into_thing, into_floor, on_air = gauges
    world = tracks.recording.frames[0]
    distances, held = Distances(world), world.carried()
    things = [id for id in distances.things if id not in held]
    measured: set[tuple[str, str]] = set()
    for id in things:
        into_floor.read(tracks.reading(-distances.above_floor(id), 0, None, f"{id} into the floor"))
        if _is_movable(world.scene.things[id]):
            into_thing.measured |= len(things) > 1
            for other in distances.overlapped_by(id):
                if other not in held and (other, id) not in measured and not _is_fitting_of(world, other, id):
                    measured.add((id, other))
                    depth = distances.parting_distance(id, other)
                    into_thing.read(tracks.reading(depth, 0, None, f"{id} into {other}"))
        if _needs_bearing(world, id):
            drop, below = distances.fall(id)
            on_air.read(tracks.reading(drop, 0, None, f"{id} above {below}"))
    return gauges


def _is_movable(thing: Thing) -> bool:
    """Return whether it can be carried, driven or pushed. Others may overlap, as walls do at corners."""
    pushed = any(grip.apart and not grip.part for grips in thing.grips.values() for grip in grips)
    return bool(thing.while_held or thing.drive or pushed)


def _is_fitting_of(world: World, thing: str, bearer: str) -> bool:
    """Return whether it is fixed to the bearer, as a lidar that is let into a robot."""
    return thing in world.with_riders(bearer) and not _is_movable(world.scene.things[thing])


def _needs_bearing(world: World, id: str) -> bool:
    """Return False for what is mounted, and for a fixed thing that its own file hangs up, such as a lamp."""
    state = world.things[id]
    if not state.parent:
        return _is_movable(world.scene.things[id]) or state.pose.position[2] > TOUCHING
    portable = world.scene.things[id].while_held is not None
    surfaces = world.scene.things[state.parent].surfaces.values()
    for surface in (each for each in surfaces if each.part == state.parent_part):
        x, y, z = surface.pose.inverse().apply(state.pose.position)
        within = max(abs(x) - surface.size[0] / 2, abs(y) - surface.size[1] / 2) <= TOUCHING
        level = abs(z) <= TOUCHING
        # A world does not say what is mounted and what rests, so the place must tell.
        if (within and level) or (portable and (level or (within and z > 0.0))):
            return True
    return False
