"""Checks a command line against a scene, and binds each action to an object's affordance."""

from dataclasses import dataclass, field
from typing import Any

from ahmss_core.affordance import MAX_SECONDS, Affordance, Parameter
from ahmss_core.engine import Offer
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.files.knowledge import objection_to_settings
from ahmss_core.references import Argument, fill_in
from ahmss_core.scene import Scene
from ahmss_core.skeleton import SIDES, Side
from ahmss_core.spatial import Place
from ahmss_core.world import World
from ahmss_main.arguments import read_argument, read_number
from ahmss_main.grammar import Call, clauses, parse

DELAY = Parameter(range=(0.0, MAX_SECONDS))


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    object: str
    affordance: Affordance
    arguments: dict[str, Argument] = field(default_factory=dict)
    hand: Side | None = None
    delay: float = 0.0
    place: Place | None = None
    """For the action that brings a person to stances, where to."""

    @classmethod
    def with_defaults(cls, scene: Scene, thing: str, name: str, hand: Side | None = None) -> "Action":
        affordance = scene.things[thing].affordances[name]
        defaults: dict[str, Argument] = {key: each.default for key, each in affordance.parameters.items()}
        return cls(name, thing, affordance, defaults, hand if affordance.hand == "free" else None)

    @property
    def names(self) -> dict[str, Argument]:
        return self.arguments | {"self": self.object}

    @property
    def awaited(self) -> list[tuple[str, str]]:
        """The kind and the text of each step or condition that it waits for."""
        given = ((each.kind, self.arguments[name]) for name, each in self.affordance.parameters.items())
        return [
            (kind, text) for kind, text in given if kind in ("step", "condition") and isinstance(text, str)
        ]

    @property
    def holds_out_an_arm(self) -> bool:
        return bool(self.affordance.aimed_at) and self.affordance.hand != "none"

    @property
    def partner(self) -> str:
        """The other person who has a part in it, or ""."""
        return self.fill(self.affordance.partner.who) if self.affordance.partner else ""

    @property
    def aim(self) -> str | tuple[float, float] | None:
        aim = self.arguments[self.affordance.aimed_at] if self.affordance.aimed_at else None
        return aim if isinstance(aim, str | tuple) else None

    def carriers(self, world: World) -> set[str]:
        """Return what it takes, works, leaves a thing on or sits on, and all that those rest on."""
        phases = self.affordance.phases
        members = [name for p in phases for name in (p.touch, p.then.take, p.then.leave_on, p.then.support)]
        handled = {self.fill(name).partition(".")[0] for name in members if name} & world.things.keys()
        return {carrier for thing in handled for carrier in world.with_carriers(thing)}

    def fill(self, value: Any) -> Any:
        """Put the object and the arguments in place of `$self` and `$NAME`, at any depth."""
        return fill_in(value, self.names)


def offers(scene: Scene, thing: str | None = None) -> list[Offer]:
    if thing in scene.humans:
        return [
            each
            for each in offers(scene)
            if _may_name_a_person(scene.things[each.object].affordances[each.action])
        ]
    if thing is not None and thing not in scene.things:
        raise InputError(unknown_name("object", thing, scene.things))
    return [
        Offer(id, name, affordance.help, affordance.parameters, affordance.chooses_hand)
        for id in (scene.things if thing is None else [thing])
        for name, affordance in scene.things[id].affordances.items()
    ]


def _may_name_a_person(affordance: Affordance) -> bool:
    return bool(affordance.aimed_at or affordance.partner)


def bind(scene: Scene, line: str, where: str = "") -> list[Action]:
    """Raises InputError for whatever can be seen to be wrong without running."""
    try:
        return [_bind(scene, call) for call in parse(line)]
    except InputError as error:
        raise InputError(f"in '{line[:200]}': {error.problem}{_hint(scene, line)}", where) from None


def _hint(scene: Scene, line: str) -> str:
    """For a line that is written as one would say it, the command that was meant."""
    everything = offers(scene)
    for words in clauses(line):
        joined = "_".join(words[:2])
        if len(words) > 1 and any(offer.action == joined for offer in everything):
            return f" (the action is one word: {joined})"
        meant = [offer for offer in everything if offer.action in words[:1]]
        stray = [word for word in words[1:] if "=" not in word and word not in {o.object for o in meant}]
        if len(meant) == 1 and stray and meant[0].parameters:
            return f" (its form is: {meant[0].usage})"
    return ""


def _bind(scene: Scene, call: Call) -> Action:
    call = _with_aim_as_argument(scene, call)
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
    valid = [*affordance.parameters, "delay", *(["hand"] if affordance.chooses_hand else [])]
    for key in given:
        if key not in valid:
            raise InputError(unknown_name("parameter", key, valid))
    hand = next((side for side in SIDES if side == given.get("hand")), None)
    if "hand" in given and hand is None:
        raise InputError(unknown_name("hand", given["hand"], SIDES))
    arguments: dict[str, Argument] = {}
    for key, parameter in affordance.parameters.items():
        if key not in given and (
            parameter.required or (key in affordance.one_of and not given.keys() & affordance.one_of)
        ):
            usage = next(offer.usage for offer in offers(scene, thing) if offer.action == call.action)
            raise InputError(f"'{key}' is missing. Write: {usage}")
        arguments[key] = (
            read_argument(scene, affordance, key, given[key]) if key in given else parameter.default
        )
    delay = read_number("delay", DELAY, given.get("delay", "0"))
    action = Action(call.action, thing, affordance, arguments, hand, delay)
    for phase in affordance.phases if given.keys() & affordance.parameters.keys() else ():
        for use in phase.uses.values():
            settings = action.fill(use.settings)
            if objection := objection_to_settings(use, settings, lambda each: each.objection(scene.things)):
                raise InputError(objection[0])
    return action


def _with_aim_as_argument(scene: Scene, call: Call) -> Call:
    """`wave bob` is `wave to=bob`."""
    things = scene.things
    if call.object is None or (call.object in things and call.action in things[call.object].affordances):
        return call
    aims = [
        each.affordances[call.action].aimed_at for each in things.values() if call.action in each.affordances
    ]
    if len(aims) != 1 or aims[0] is None:
        return call
    if aims[0] in call.arguments:
        raise InputError(f"'{aims[0]}' is given twice")
    return Call(call.action, None, call.arguments | {aims[0]: call.object})


def _only_object_affording(scene: Scene, action: str) -> str:
    everything = offers(scene)
    things = [offer.object for offer in everything if offer.action == action]
    if not things:
        raise InputError(unknown_name("action", action, {offer.action for offer in everything}))
    if len(things) > 1:
        raise InputError(f"say which object to {action}. Valid choices: {', '.join(things)}.")
    return things[0]
