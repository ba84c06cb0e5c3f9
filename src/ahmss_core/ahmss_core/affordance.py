"""What an object knows can be done with it, as its file says it.

`$self` stands for the object, and `$NAME` for a parameter of the command. So `$self.handle` is the
object's own grip, and `$from.spout` is a frame of whichever object the user named.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeFloat, model_validator

from ahmss_core.conditions import Condition
from ahmss_core.errors import unknown_name
from ahmss_core.files.model import FileModel
from ahmss_core.skeleton import GROUPS, SLOT

Fade = Literal["none", "in", "out"]
# The hand that the phase uses gives these their side.
ACTING_GROUPS = ("arm", "other_arm", "fingers")


def _weighable(name: str) -> str:
    valid = (*SLOT, *GROUPS, *ACTING_GROUPS)
    if name not in valid:
        raise ValueError(unknown_name("joint or group", name, valid))
    return name


def _readable(text: str) -> str:
    Condition.parse(text)
    return text


ConditionText = Annotated[str, AfterValidator(_readable)]
Reference = Annotated[str, Field(pattern=r"^\$\w+\.\w+$")]


class Use(FileModel):
    """An algorithm by name, and the settings that it is given."""

    algorithm: str
    settings: dict[str, Any] = Field(default={}, alias="with")
    where: str = ""
    """The file and line; the reader fills it in."""


class Effects(FileModel):
    """What changes between the person and the objects when a phase ends."""

    take: Reference | None = None
    """A grip, whose object the hand now carries."""
    leave_on: Reference | None = None
    """A surface, on which what the hand carried now rests."""
    support: str | None = None
    """The object that now bears the person."""


class Phase(FileModel):
    name: str
    seconds: Annotated[float, Field(gt=0, le=3600)] | Annotated[str, Field(pattern=r"^\$\w+$")] | None = None
    """A number or a `$parameter`. Left out where the algorithm decides, as a walk does."""
    lasts_until: str | None = None
    """A later phase. This one keeps its last posture until that one ends."""
    overlap: NonNegativeFloat = 0.0
    """Seconds by which it starts before the phase before it ends."""
    fade: Fade = "none"
    """Whether it takes the body over from what else is running, or gives it back."""
    hand: Literal["acting", "other"] = "acting"
    touch: Reference | None = None
    """A grip that the hand is on throughout."""
    human: Use | None = None
    object: Use | None = None
    weights: dict[Annotated[str, AfterValidator(_weighable)], NonNegativeFloat] = Field(default={})
    """Later names override earlier ones. A joint that is not named has weight zero."""
    then: Effects = Effects()


class Parameter(FileModel):
    kind: Literal["number", "object", "place"] = "number"
    """A place is an object or X,Y."""
    help: str = ""
    default: float | None = None
    optional: bool = False
    range: tuple[float, float] = (-1e6, 1e6)
    offers: tuple[str, ...] = ()
    """The frames, grips, surfaces and states that an object needs in order to serve here."""

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional


class Affordance(FileModel):
    help: str = ""
    parameters: dict[str, Parameter] = Field(default={})
    hand: Literal["none", "free", "carrying"] = "none"
    """Which hand acts: a free one, or the one that carries the object."""
    done_when: tuple[ConditionText, ...] = ()
    """If these hold already, the action succeeds at once."""
    when: dict[ConditionText, str] = Field(default={})
    """What must hold, each with the reason to give when it does not."""
    needs: tuple[ConditionText, ...] = ()
    """What must hold, and is first brought about by an affordance that provides it."""
    provides: tuple[ConditionText, ...] = ()
    if_cramped: dict[str, float] = Field(default={})
    """Arguments with which to do part of it first, where there is no room to do it in one go."""
    brings_to_stance: bool = False
    """Whether this is how a person gets to where another action needs them."""
    passing_speed: NonNegativeFloat = 0.0
    """How fast the person may walk on while doing it, in m/s. Zero means standing still."""
    phases: tuple[Phase, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _phases_last_until_later_ones(self) -> Self:
        for index, phase in enumerate(self.phases):
            later = [other.name for other in self.phases[index + 1 :]]
            if phase.lasts_until is not None and phase.lasts_until not in later:
                raise ValueError(unknown_name("later phase", phase.lasts_until, later))
        return self
