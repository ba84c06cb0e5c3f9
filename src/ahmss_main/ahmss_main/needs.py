"""Tests affordances' conditions, and finds the affordance that provides what another one needs."""

from ahmss_core.conditions import RELATIONS, Condition
from ahmss_core.errors import ActionFailed, unknown_name
from ahmss_core.world import World
from ahmss_main.commands import Action


def holds(world: World, human: str, text: str) -> bool:
    condition = Condition.parse(text)
    return condition.holds_for(_value(world, human, condition.object, condition.state))


def is_done(world: World, human: str, action: Action) -> bool:
    conditions = action.fill(action.affordance.done_when)
    return bool(conditions) and all(holds(world, human, text) for text in conditions)


def objection(world: World, human: str, action: Action) -> str:
    """Why the action cannot be done now, or ""."""
    reasons = action.fill(action.affordance.when)
    return next((reason for text, reason in reasons.items() if not holds(world, human, text)), "")


def unmet_need(world: World, human: str, action: Action) -> str:
    return next((text for text in action.fill(action.affordance.needs) if not holds(world, human, text)), "")


def provider(world: World, human: str, need: str, asking: Action) -> Action:
    """An action that needs no arguments, can be done now, and makes the condition hold."""
    wanted, reason = Condition.parse(need), "nothing here provides that"
    for id, thing in world.scene.things.items():
        for name, affordance in thing.affordances.items():
            if not affordance.provides or any(each.required for each in affordance.parameters.values()):
                continue
            action = Action.with_defaults(world.scene, id, name, asking.hand)
            if wanted in map(Condition.parse, action.fill(affordance.provides)):
                if not (reason := objection(world, human, action)):
                    return action
    raise ActionFailed("condition", f"{asking.name} needs {need}, but {reason}")


def way_to_stances(world: World) -> Action:
    for id, thing in world.scene.things.items():
        for name, affordance in thing.affordances.items():
            if affordance.brings_to_stance:
                return Action.with_defaults(world.scene, id, name)
    raise ActionFailed("no_route", "no object affords a way to get about")


def _value(world: World, human: str, thing: str, state: str) -> float:
    if thing not in world.things:
        raise ActionFailed("condition", unknown_name("object", thing, world.things))
    values = world.things[thing].values
    if state in values:
        return values[state]
    if state == "held":
        return world.people[human].hand_carrying(thing) is not None
    if state == "supports":
        return world.people[human].support == thing
    if state == "taken":
        others = [person for id, person in world.people.items() if id != human]
        return any(one.support == thing or one.hand_carrying(thing) for one in others)
    if state == "loaded":
        return any(other.parent == thing for other in world.things.values())
    raise ActionFailed("condition", unknown_name(f"state of {thing},", state, [*values, *RELATIONS]))
