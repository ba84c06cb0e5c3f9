"""An affordance is what an object knows can be done with it, as its file says it.

`$self` stands for the object, and `$NAME` for a parameter of the command. So `$self.handle` is the
object's own grip, and `$from.spout` is a frame of whichever object the user named.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator

from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, Name
from ahmss_core.scene.phase import (
    MAX_SECONDS,
    ConditionText,
    Effects,
    Member,
    Phase,
)

# Every command has these, so no parameter may take their names.
RESERVED = ("self", "hand", "delay")
ANY_NUMBER = (-1e6, 1e6)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value or ()


class Parameter(FileModel):
    """Describes an argument that a command may give to an action."""

    kind: Literal["number", "object", "person", "place", "spot", "word", "step", "condition"] = "number"
    """A spot is X,Y, and a place is that, an object or a person.

    The action waits for a step to end, or a condition to hold.
    """
    help: str = ""
    """This says what it is for."""
    default: float | None = None
    """A number has this value if the command gives none."""
    optional: bool = False
    """If true, a command may leave it out although it has no default."""
    range: tuple[float, float] = ANY_NUMBER
    """These are a number's least and greatest value."""
    offers: tuple[str, ...] = ()
    """An object needs these frames, grips, surfaces and states in order to serve here.

    Where that is one surface, a command may name another, as OBJECT.SURFACE.
    """
    choices: tuple[str, ...] = ()
    """A word must be one of these."""
    span: tuple[float, float] | None = None
    """As a number goes from 0 to 1, `$NAME` goes through this."""

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    def allows(self, number: float) -> bool:
        return self.kind == "number" and self.range[0] <= number <= self.range[1]

    def meaning(self, value: Any) -> Any:
        """Return what `$NAME` stands for, given the argument."""
        if self.span is None or value is None:
            return value
        return round(self.span[0] + (self.span[1] - self.span[0]) * value, 9)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind not in ("object", "place") and self.offers:
            raise ValueError(f"`offers` has no effect on a {self.kind}. Give `kind: object`")
        if self.kind != "number" and (self.default is not None or self.range != ANY_NUMBER):
            raise ValueError("`default` and `range` are for numbers")
        if (self.span and self.kind != "number") or (self.choices and self.kind != "word"):
            raise ValueError("`span` is for a number, and `choices` for a word")
        if self.range[0] > self.range[1]:
            raise ValueError("`range` is [least, greatest]")
        if self.default is not None and not self.allows(self.default):
            raise ValueError("the default {:g} is not from {:g} to {:g}".format(self.default, *self.range))
        return self


class Partner(FileModel):
    """Describes another person's part in an action."""

    who: str
    """This `$parameter` names the other person, or a robot."""
    does: Name
    """The partner does this action of the same object, to take it from the hand that holds it out."""
    during: str
    """The partner has the object by the end of this phase."""


class Case(FileModel):
    """Makes an affordance one case of an action, which a command picks by a word: `ACTION PARAMETER=NAME`."""

    action: Name
    """Commands and records name the action by this."""
    parameter: Name
    """This word of the command picks the case. It may be left out where there is only one."""
    names: tuple[Name, ...] = Field(min_length=1)
    """Any of these picks it. The first is the one that is offered."""


class LowWork(FileModel):
    """Says for what work a person takes a posture unasked."""

    below: Annotated[float, Field(gt=0, le=1)]
    """The wrists keep below this share of stature."""
    at_most: Annotated[float, Field(gt=0, le=3)] = 3.0
    """They are also lower than this many metres, however tall the person is."""
    seconds: Annotated[float, Field(ge=0, le=MAX_SECONDS)]
    """They are at work for at least so long."""
    arguments: dict[Name, float | str] = Field(default={}, alias="with")
    """The action that takes the posture is given these."""


class Affordance(FileModel):
    """Describes one action of an object: its parameters, its conditions and its phases."""

    help: str = ""
    """`ahmss actions` prints this line."""
    case: Case | None = None
    """This makes it one case of an action that is done differently for each part."""
    parameters: dict[Name, Parameter] = Field(default={})
    """A command may give these, and the phases know each as `$NAME`."""
    one_of: tuple[Name, ...] = ()
    """A command must give at least one of these parameters."""
    aimed_at: Name | None = None
    """A command may give this parameter in place of the object. The algorithms are told where it is."""
    one_at_a_time: bool = False
    """If true, people take turns to do it at its object, or at what it is aimed at."""
    follows: Name | None = None
    """The action is repeated until the person whom this parameter names has stopped for good."""
    partner: Partner | None = None
    """Another person takes the object during this action."""
    hand: Literal["none", "free", "carrying"] = "none"
    """This says which hand acts: a free one, or the one that carries the object."""
    tool: Name | None = None
    """The free hand first takes the object that this parameter names, if any, and acts with it.

    If it is `optional` and the scene has none, `$NAME.MEMBER` is null, so a key can use a `bare` hand.
    """
    done_when: tuple[ConditionText, ...] = ()
    """If these hold already, the action succeeds at once."""
    when: dict[ConditionText, str] = Field(default={})
    """These must hold, both when it is planned and when it starts. Each has the reason for a refusal."""
    needs: tuple[ConditionText, ...] = ()
    """These must hold, and are first brought about by an affordance that `provides` them."""
    provides: tuple[ConditionText, ...] = ()
    """These hold afterwards. If it needs no arguments, it is done unasked for an action that `needs` them.

    It is also done where a moving part of its object bars someone's only route.
    """
    if_cramped: dict[str, float] = Field(default={})
    """Where there is no room to do it in one go, part of it is done first with these arguments."""
    if_broken_off: dict[Member, Annotated[float, Field(ge=0, le=1)]] = Field(default={})
    """These states are given these values if it is begun and not finished, so that no stream is left."""
    failing_that: Annotated[
        tuple[Name, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])
    ] = ()
    """Where there is no room to do it, the first of these other affordances that helps is done first.

    Each is tried twice at most.
    """
    needs_room: Annotated[float, Field(ge=0, le=10)] = 0.0
    """It takes turns with the actions at other such objects, within these metres of its own."""
    frees_hand: bool = False
    """If true, a person may do this unasked, when the hand that carries the object is needed.

    A two-handed one changes hands. Any other is used when no hand is free, with the nearest object that can
    serve each parameter, or else the floor.
    """
    drops_loads: bool = False
    """If true, what one hand carries is dropped rather than put down, where the action needs that hand."""
    for_work: LowWork | None = None
    """A person who stands does this unasked before such work. Its first phase says where."""
    brings_to_stance: bool = False
    """If true, this is how a person gets to where another action needs them."""
    passing_speed: NonNegativeFloat = 0.0
    """The person may walk on this fast while doing it, in m/s. Zero means standing still."""
    phases: tuple[Phase, ...] = Field(min_length=1)
    """These happen in order."""

    def meanings(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Return what each `$NAME` stands for, given the arguments."""
        spanned = {key: each for key, each in self.parameters.items() if each.span}
        return arguments | {key: each.meaning(arguments.get(key)) for key, each in spanned.items()}

    @property
    def needs_arguments(self) -> bool:
        return bool(self.one_of) or any(each.required for each in self.parameters.values())

    @property
    def involves_others(self) -> bool:
        return bool(self.partner or self.follows)

    @property
    def moves_anything(self) -> bool:
        return any(phase.uses for phase in self.phases)

    @property
    def lets_fall(self) -> bool:
        return any(phase.then.lands for phase in self.phases)

    @property
    def two_handed(self) -> bool:
        return any(phase.hand in ("other", "both") for phase in self.phases)

    @property
    def chooses_hand(self) -> bool:
        return self.hand != "none" and any(
            phase.hand != "both" and not phase.lets_go for phase in self.phases
        )

    @model_validator(mode="after")
    def _phases_fit_together(self) -> Self:
        carrying = self.hand == "carrying" or bool(self.tool)
        for index, phase in enumerate(self.phases):
            later, effects = [other.name for other in self.phases[index + 1 :]], phase.then
            if phase.name in later:
                raise ValueError(f"two phases are named '{phase.name}'")
            if phase.throughout and (index or phase.human is None or phase.seconds is not None):
                raise ValueError(
                    "`throughout` is for a first phase with a `human` algorithm and no `seconds`"
                )
            if phase.lasts_until is not None and phase.lasts_until not in later:
                raise ValueError(unknown_name("later phase", phase.lasts_until, later))
            earlier = [other.name for other in self.phases[:index]]
            if phase.back_to is not None and (phase.back_to not in earlier or not phase.unless):
                raise ValueError(
                    f"{unknown_name('earlier phase', phase.back_to, earlier)} It needs `unless` too"
                )
            if phase.alongside and not index:
                raise ValueError("`alongside` has no effect on the first phase")
            if phase.lets_go and not carrying:
                raise ValueError("`lets_go` is for a phase in which the object is carried already")
            is_given = self.partner and self.partner.during == phase.name
            if effects.lands and not (phase.lets_go and phase.object and self.hand == "carrying"):
                raise ValueError("`lands` needs `hand: carrying`, `lets_go` and an `object` algorithm")
            if (
                phase.lets_go
                and not effects.lands
                and (phase.hand == "both" or not (effects.take or is_given))
            ):
                raise ValueError("`lets_go` is for one hand, and needs `then: {take: GRIP}`")
            if phase.unless and not index:
                raise ValueError("the first phase cannot be left out. Use `done_when`")
            if self.hand == "none" and (phase.touch or effects.take or phase.hand != "acting"):
                raise ValueError(
                    f"the phase '{phase.name}' uses a hand, so give `hand: free` or `hand: carrying`"
                )
            if phase.hand == "spare" and (not index or effects != Effects()):
                raise ValueError(
                    "a phase of the `spare` hand may be left out, so it is not first and has no `then`"
                )
            full = carrying and phase.hand not in ("other", "spare") and not phase.lets_go
            if full and (phase.touch or effects.take):
                raise ValueError(f"the hand is full in the phase '{phase.name}'. Give it `hand: other`")
            if effects.leave_on and not full:
                raise ValueError(f"the acting hand carries nothing to leave in the phase '{phase.name}'")
            if phase.hand != "other" and (effects.take or effects.leave_on or effects.lands):
                carrying = not (effects.leave_on or effects.lands)
        return self

    @model_validator(mode="after")
    def _parameters_serve(self) -> Self:
        for name in self.parameters.keys() & set(RESERVED):
            raise ValueError(f"a parameter cannot be named '{name}'")
        if self.case and self.case.parameter in (*self.parameters, *RESERVED):
            raise ValueError(f"'{self.case.parameter}' has a meaning already, so it cannot pick the case")
        objects = [key for key, each in self.parameters.items() if each.kind == "object"]
        if self.tool and self.tool not in objects:
            raise ValueError(unknown_name("object parameter", self.tool, objects))
        if self.tool and self.hand != "free":
            raise ValueError("`tool` needs `hand: free`, the hand that takes it")
        who = self.partner.who.removeprefix("$") if self.partner else None
        for named, kinds in (
            (self.aimed_at, ("place", "person", "object")),
            (self.follows, ("person",)),
            (who, ("person",)),
            *((each, ()) for each in self.one_of),
        ):
            valid = [
                key
                for key, each in self.parameters.items()
                if not kinds or (each.kind in kinds and (each.required or named == self.aimed_at))
            ]
            if named and named not in valid:
                raise ValueError(unknown_name(f"{' or '.join(kinds)} parameter".strip(), named, valid))
        if self.partner and self.partner.during not in (names := [each.name for each in self.phases]):
            raise ValueError(unknown_name("phase", self.partner.during, names))
        for name in self.for_work.arguments.keys() - self.parameters.keys() if self.for_work else ():
            raise ValueError(unknown_name("parameter in for_work,", name, self.parameters))
        if self.for_work and (self.needs_arguments or not self.phases[-1].then.posture):
            raise ValueError("`for_work` is for an action that needs no arguments, and ends in a `posture`")
        for name, number in self.if_cramped.items():
            if name not in self.parameters:
                raise ValueError(unknown_name("parameter in if_cramped,", name, self.parameters))
            if not self.parameters[name].allows(number):
                raise ValueError(f"in if_cramped, {number:g} is not in the range of '{name}'")
        timers = [
            f"${name}"
            for name, each in self.parameters.items()
            if each.kind == "number" and not each.optional and each.range[0] >= 0
        ]
        for phase in self.phases:
            if isinstance(phase.seconds, str) and phase.seconds not in timers:
                problem = unknown_name("parameter for seconds,", phase.seconds, timers)
                raise ValueError(f"{problem} It needs a `range` from 0 up, and cannot be optional")
        return self
