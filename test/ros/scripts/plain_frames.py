"""A frame as plain data, by which the graph and the embedded engine are compared."""

import json

from ahmss_core.contracts import plan_json
from ahmss_core.scene.world import Person, ThingState


def plain(world):
    """Every field but the scene, and the world pose of each object and part."""
    poses = {
        f"{id}/{part}".rstrip("/"): world.pose(id, part)
        for id, thing in world.scene.things.items()
        for part in ("", *thing.parts)
    }
    state = (
        plan_json.dump(dict[str, Person], world.people),
        plan_json.dump(dict[str, ThingState], world.things),
    )
    people, things = map(json.loads, state)
    return {"time": world.time, "people": people, "things": things, "poses": poses}
