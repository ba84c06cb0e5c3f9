"""What a person does first when a hand that is needed is full: change hands, or put something down."""

from math import dist

from ahmss_core.scene.actions import Action
from ahmss_core.scene.affordance import Affordance
from ahmss_core.scene.world import World
from ahmss_core.skeleton import OTHER, Side


def way_to_free_hand(world: World, human: str, action: Action) -> Action | None:
    """None if the hands are as the action needs them, or if nothing that they carry offers a way."""
    full = {side: hold.object for side, hold in world.people[human].holds.items() if hold.carried}
    if action.affordance.hand == "none":
        # There is no room in a lap for what takes both hands.
        settles = any(each.then.support == "$self" for each in action.affordance.phases)
        laden = len(full) == 2 and full["left"] == full["right"]
        return _offered(world, human, full["left"], two_handed=False) if settles and laden else None
    others: list[Side] = [side for side, thing in full.items() if thing != action.object]
    wrong = [side for side in full if side not in others and action.hand == OTHER[side]]
    if others and (wrong or action.affordance.two_handed or len(others) == 2):
        side = action.hand if action.hand in others else others[-1]
        return _offered(world, human, full[side], two_handed=False)
    if wrong or action.hand in others:
        return _offered(world, human, next(iter(full.values())), two_handed=True) if len(full) == 1 else None
    return None


def _offered(world: World, human: str, thing: str, *, two_handed: bool) -> Action | None:
    for name, affordance in world.scene.things[thing].affordances.items():
        if affordance.frees_hand and (affordance.two_handed and affordance.chooses_hand) == two_handed:
            action, nearest = (
                Action.with_defaults(world.scene, thing, name),
                _nearest(world, human, affordance),
            )
            if all(nearest.values()):
                action.arguments.update(nearest)
                return action
    return None


def _nearest(world: World, human: str, affordance: Affordance) -> dict[str, str]:
    """For each parameter that must be given, the nearest object that can serve; "" if none can."""
    here, carried = world.people[human].posture[:3], world.carried()
    # Nothing is left on bare ground unasked, where it would be in the way.
    shaped = {id for id, thing in world.scene.things.items() if thing.shapes}
    things = sorted(shaped - carried, key=lambda id: (dist(world.pose(id).position, here), id))
    return {
        key: next(
            (id for id in things if each.offers and all(map(world.scene.things[id].offers, each.offers))), ""
        )
        for key, each in affordance.parameters.items()
        if each.required
    }
