"""Checks a command line against a scene, and binds each action to an object's affordance."""

import re
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from pydantic import ValidationError

from ahmss_core.affordance import Affordance, Parameter, Use
from ahmss_core.algorithm import installed_algorithms
from ahmss_core.engine import Offer
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.files.document import explain
from ahmss_core.files.scenario_file import MAX_DISTANCE
from ahmss_core.scene import Scene
from ahmss_core.skeleton import SIDES, Side
from ahmss_main.grammar import Call, parse

Argument = float | str | tuple[float, float] | None
DELAY = Parameter(range=(0.0, 3600.0))
_NAME = re.compile(r"\$(\w+)")


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    object: str
    affordance: Affordance
    arguments: dict[str, Argument] = field(default_factory=dict)
    hand: Side | None = None
    delay: float = 0.0

    @classmethod
    def with_defaults(cls, scene: Scene, thing: str, name: str, hand: Side | None = None) -> "Action":
        affordance = scene.things[thing].affordances[name]
        defaults: dict[str, Argument] = {key: each.default for key, each in affordance.parameters.items()}
        return cls(name, thing, affordance, defaults, hand if affordance.hand == "free" else None)

    def fill(self, value: Any) -> Any:
        """Put the object and the arguments in place of `$self` and `$NAME`, at any depth."""
        return fill_in(value, self.arguments | {"self": self.object})


def fill_in(value: Any, names: dict[str, Argument]) -> Any:
    def named(name: str) -> Argument:
        if name not in names:
            raise InputError(unknown_name("parameter", f"${name}", [f"${valid}" for valid in names]))
        return names[name]

    if isinstance(value, dict):
        return {fill_in(key, names): fill_in(item, names) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [fill_in(item, names) for item in value]
    if not isinstance(value, str) or "$" not in value:
        return value
    if _NAME.fullmatch(value):
        return named(value[1:])
    return _NAME.sub(lambda match: str(named(match[1])), value)


def offers(scene: Scene, thing: str | None = None) -> list[Offer]:
    if thing is not None and thing not in scene.things:
        raise InputError(unknown_name("object", thing, scene.things))
    return [
        Offer(id, name, affordance.help, affordance.parameters, affordance.hand != "none")
        for id in (scene.things if thing is None else [thing])
        for name, affordance in scene.things[id].affordances.items()
    ]


def bind(scene: Scene, line: str, where: str = "") -> list[Action]:
    """Raises InputError for whatever can be seen to be wrong without running."""
    try:
        actions = [_bind(scene, call) for call in parse(line)]
    except InputError as error:
        raise InputError(f"in '{line[:200]}': {error.problem}", where) from None
    for action in actions:
        for phase in action.affordance.phases:
            for use in filter(None, (phase.human, phase.object)):
                _check_use(action, use)
    return actions


def _bind(scene: Scene, call: Call) -> Action:
    thing = call.object or _only_object_affording(scene, call.action)
    if thing not in scene.things:
        raise InputError(unknown_name("object", thing, scene.things))
    affordances = scene.things[thing].affordances
    if call.action not in affordances:
        others = [offer.object for offer in offers(scene) if offer.action == call.action]
        elsewhere = f" '{call.action}' is afforded by: {', '.join(others)}." if others else ""
        choices = unknown_name("action", call.action, affordances).partition("'.")[2]
        raise InputError(f"{thing} does not afford '{call.action}'.{choices}{elsewhere}")
    affordance = affordances[call.action]

    given = dict(call.arguments)
    valid = [*affordance.parameters, "delay", *(["hand"] if affordance.hand != "none" else [])]
    for key in given:
        if key not in valid:
            raise InputError(unknown_name("parameter", key, valid))
    hand = next((side for side in SIDES if side == given.get("hand")), None)
    if "hand" in given and hand is None:
        raise InputError(unknown_name("hand", given["hand"], SIDES))
    arguments: dict[str, Argument] = {}
    for key, parameter in affordance.parameters.items():
        if key not in given and parameter.required:
            usage = next(offer.usage for offer in offers(scene, thing) if offer.action == call.action)
            raise InputError(f"'{key}' is missing. Write: {usage}")
        arguments[key] = _argument(scene, key, parameter, given[key]) if key in given else parameter.default
    delay = _number("delay", DELAY, given.get("delay", "0"))
    return Action(call.action, thing, affordance, arguments, hand, delay)


def _only_object_affording(scene: Scene, action: str) -> str:
    everything = offers(scene)
    things = [offer.object for offer in everything if offer.action == action]
    if not things:
        raise InputError(unknown_name("action", action, {offer.action for offer in everything}))
    if len(things) > 1:
        raise InputError(f"say which object to {action}. Valid choices: {', '.join(things)}.")
    return things[0]


def _argument(scene: Scene, key: str, parameter: Parameter, text: str) -> Argument:
    if parameter.kind == "number":
        return _number(key, parameter, text)
    if parameter.kind == "place" and text.count(",") == 1 and text not in scene.things:
        anywhere = Parameter(range=(-MAX_DISTANCE, MAX_DISTANCE))
        x, y = (_number(key, anywhere, part) for part in text.strip("[]()").split(","))
        return x, y
    serving = [id for id, thing in scene.things.items() if all(map(thing.offers, parameter.offers))]
    if parameter.kind == "place":
        serving = [id for id in serving if scene.things[id].shapes]
    if text in scene.things and text not in serving:
        raise InputError(f"{text} cannot serve as '{key}'. Valid choices: {', '.join(serving) or 'none'}.")
    if text not in serving:
        raise InputError(unknown_name("object", text, serving))
    return text


def _number(key: str, parameter: Parameter, text: str) -> float:
    low, high = parameter.range
    try:
        number = float(text)
    except ValueError:
        raise InputError(f"'{key}' should be a number such as 1.5, not '{text}'") from None
    if not (isfinite(number) and low <= number <= high):
        raise InputError(f"'{key}' must be from {low:g} to {high:g}, not {text}")
    return number


def _check_use(action: Action, use: Use) -> None:
    if use.algorithm not in installed_algorithms():
        raise InputError(unknown_name("algorithm", use.algorithm, installed_algorithms()), use.where)
    settings = installed_algorithms()[use.algorithm].load().Settings
    try:
        settings.model_validate(action.fill(use.settings))
    except ValidationError as error:
        raise InputError(f"settings of {use.algorithm}: {explain(error, settings)[0]}", use.where) from None
    except InputError as error:
        raise InputError(error.problem, use.where) from None
