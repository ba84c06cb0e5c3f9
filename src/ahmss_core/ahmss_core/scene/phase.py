"""A phase is one stretch of an action, as an object's file says it: its algorithms, weights and effects."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ahmss_core.body.motion_limits import OWN_LIMITS
from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, matching
from ahmss_core.scene.conditions import Condition
from ahmss_core.scene.support import SupportKind
from ahmss_core.skeleton import GROUPS, OTHER, SIDES, SLOT, Side

Fade = Literal["none", "in", "out"]
# The hand that the phase uses gives these their side.
ACTING_GROUPS = ("arm", "other_arm", "fingers")
IN_USE = "in_use"  # whatever the algorithm says that it moves, as a clip's annotation does
MAX_SECONDS = 3600.0


def _weighable(name: str) -> str:
    valid = (*SLOT, *GROUPS, *ACTING_GROUPS, IN_USE)
    if name not in valid:
        raise ValueError(unknown_name("joint or group", name, valid))
    return name


def _kind_of_motion(name: str) -> str:
    if name not in OWN_LIMITS:
        raise ValueError(unknown_name("kind of motion", name, OWN_LIMITS))
    return name


def _readable(text: str) -> str:
    Condition.parse(text)
    return text


def _duration(value: Any) -> Any:
    if value is None or (isinstance(value, str) and value.startswith("$")):
        return value
    with suppress(TypeError, ValueError):
        if 0 < float(value) <= MAX_SECONDS:
            return float(value)
    raise ValueError(
        f"'seconds' is a $parameter, or a number above 0 and up to {MAX_SECONDS:g}, not '{value}'"
    )


ConditionText = Annotated[str, AfterValidator(_readable)]
Weight = Annotated[float, Field(ge=0, le=1e6)]
Member = Annotated[str, matching(r"\$\w+\.\w+", "$self.NAME or $PARAMETER.NAME")]


class AlgorithmUse(FileModel):
    """Names an algorithm, and holds the settings that it is given."""

    algorithm: str
    """This is the name of a stock algorithm, or of one that a package adds."""
    settings: dict[str, Any] = Field(default={}, alias="with")
    """These are the algorithm's settings, in which `$self` and each `$parameter` are filled in."""
    motion: dict[str, Any] | None = None
    """This asks the motion library for a clip. It is a MotionRequest once each `$name` is filled in."""


class Effects(FileModel):
    """Says what changes between the person and the objects when a phase ends."""

    take: Member | None = None
    """The hand now carries the object of this grip."""
    leave_on: Member | None = None
    """What the hand carried now rests on this surface, or is mounted with its origin on this frame."""
    lands: bool = False
    """If true, the object that the phase `lets_go` of now rests on whatever is under it."""
    support: Annotated[str, matching(r"[^\s.]+", "$self, a $PARAMETER or an object's id")] | None = None
    """This object now bears the person."""
    posture: SupportKind | None = None
    """It bears them in this way. By default they stand on the floor, and are seated on anything else."""

    @model_validator(mode="after")
    def _posture_has_support(self) -> Self:
        if self.posture and not self.support:
            raise ValueError("`posture` needs `support`, the object that bears the person")
        return self


class Phase(FileModel):
    """Describes one stretch of an action: its algorithms, their weights in the blend, and its effects."""

    name: str
    """The action's record has this name for it."""
    seconds: Annotated[float | str | None, BeforeValidator(_duration)] = None
    """This is a number or a `$parameter`. It is left out where the algorithm decides, as a walk does."""
    lasts_until: str | None = None
    """The phase keeps its last posture until this later one ends."""
    overlap: Annotated[float, Field(ge=0, le=MAX_SECONDS)] = 0.0
    """It starts this many seconds before the previous phase ends."""
    alongside: bool = False
    """If true, it starts when the previous phase does."""
    throughout: bool = False
    """If true, this first phase has the legs. It times the others to go on meanwhile, or drops them."""
    fade: Fade = "none"
    """With `in` it takes the body over from what else is running, and with `out` it gives it back."""
    hand: Literal["acting", "other", "spare", "both"] = "acting"
    """The `spare` one is the other, but the phase is left out if that hand is full or has other work."""
    touch: Member | None = None
    """The hand is on this grip throughout."""
    lets_go: bool = False
    """If true, the hand leaves a load to the other. It must `take` a grip again, unless a partner does.

    If the phase ends as the object `lands`, its hands leave that to fall.
    """
    human: AlgorithmUse | None = None
    """This algorithm moves the person."""
    object: AlgorithmUse | None = None
    """This algorithm changes the object."""
    weights: dict[Annotated[str, AfterValidator(_weighable)], Weight] = Field(default={})
    """These give the human algorithm its share of each joint or group, in the blend of running phases.

    Later names override earlier ones. A joint that is not named has weight zero.
    """
    posture: SupportKind | None = None
    """The person is borne in this way while it plays. `then` must say how they are afterwards."""
    then: Effects = Effects()
    """This changes as the phase ends."""
    unless: ConditionText | None = None
    """It is left out if this will hold by then."""
    back_to: str | None = None
    """This earlier phase comes again afterwards."""
    limits: Annotated[str, AfterValidator(_kind_of_motion)] | None = None
    """The quality check holds it to the limits of this kind of motion, such as `run`."""
    tilts: bool = False
    """If true, it tilts the action's object on purpose, so a filled vessel does not count as spilling."""
    uninterruptible: bool = False
    """If true, the action is finished from here on even if it is cancelled, as a plug is not left half in."""

    @property
    def commits_action(self) -> bool:
        """Whether to stop from here on would leave a door swinging or a tap running, or save no time."""
        holds_on = self.lasts_until and self.hand != "spare"
        return bool(self.uninterruptible or self.touch or self.lets_go or holds_on or self.fade == "out")

    def side(self, acting: Side | None) -> Side | None:
        """Return the hand that its algorithm moves, given the action's."""
        return OTHER[acting] if acting and self.hand in ("other", "spare") else acting

    def sides(self, side: Side | None) -> tuple[Side, ...]:
        """Return the hands that it touches, takes and leaves with."""
        return SIDES if self.hand == "both" else (side,) if side else ()

    @property
    def uses(self) -> dict[str, AlgorithmUse]:
        """Return its algorithms by slot, which is `human` or `object`."""
        return {slot: use for slot, use in (("human", self.human), ("object", self.object)) if use}

    @model_validator(mode="after")
    def _has_no_idle_setting(self) -> Self:
        if self.human is None and (self.weights or self.touch or self.fade != "none"):
            raise ValueError("`weights`, `fade` and `touch` have no effect without a `human` algorithm")
        if self.posture and not self.then.support:
            raise ValueError("a phase with a `posture` needs `then: {support: OBJECT}`, to say what follows")
        return self
