"""This module has the words in which an object file gives a hand's target."""

from math import radians
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from ahmss_core.body.goals import Anchor
from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel
from ahmss_core.geometry import hands
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Grip
from ahmss_core.scene.references import FrameOrWord, GripName, SurfaceName
from ahmss_core.skeleton import OUTWARD, Side
from ahmss_core.spatial import ORIGIN, Pose, Vec, about_y, from_roll_pitch_yaw

CHEST = "chest"
BARE_RADIUS = 0.01  # metres; an empty hand wraps or pinches as if round something so thick
POSING = {"offset", "shift", "tilt", "pivot", "turn", "dip", "roll", "spin", "either_way"}

PatchSide = Annotated[float, Field(gt=0, le=1)]


def _hand_shape(name: str) -> str:
    if name not in hands.SHAPES:
        raise ValueError(unknown_name("shape of a hand", name, hands.SHAPES))
    return name


Curl = Annotated[float, Field(ge=0, le=1)]
HandShape = Annotated[str, AfterValidator(_hand_shape)] | tuple[Curl, Curl, Curl, Curl, Curl, Curl]


def channels_of(shape: HandShape) -> Array:
    """Return the six channels of a hand's shape, which a file gives by name or in full."""
    return hands.SHAPES[shape] if isinstance(shape, str) else np.array(shape)


class Target(FileModel):
    """Names a grip, or what to put `at` a frame or `on` a surface: what the hand carries, or the hand."""

    grip: GripName | None = None
    """The hand goes to this grip."""
    put: FrameOrWord | None = None
    """The carried object, or this frame of it, goes to the place."""
    bare: Literal["flat", "press", "pinch", "wrap"] | None = None
    """Where there is nothing to `put`, the empty hand goes there in this style, with its palm down."""
    at: FrameOrWord | None = None
    """This is an object's frame, a landmark of the face, or `chest`. `ear` is the one on the hand's side.

    With a grip, it is where the other hand offers the thing.
    """
    on: SurfaceName | None = None
    """The place is on this surface."""
    spot: tuple[float, float] | None = None
    """This is the x and y in the world at which to put it `on` the surface. By default one is found."""
    before: str | None = None
    """This names a person. The place is at their waist, and faces them."""
    over: str | None = None
    """This names an object. The place is in the air, where the carried thing would fall into or onto it."""
    between: str | None = None
    """This names a gripper. The place is between its open fingers, with the hand clear of them."""
    across: SurfaceName | None = None
    """The place is the middle of a free `patch` of this surface. A `bare` hand lies flat on it."""
    patch: tuple[PatchSide, PatchSide] = 0.2, 0.2
    """This is its depth and width. Where there is less room it shrinks, and a stroke with it."""
    against: str | None = None
    """This names an object. The place is a near spot of it, whatever its shape, with x pointing at it."""
    offset: Vec = ORIGIN
    """This is measured from `at`, in its frame, in metres."""
    spin: Annotated[float, Field(ge=0, le=180)] = 0.0
    """The person may come at it from up to this many degrees either way. All below turns with that."""
    either_way: bool = False
    """If true, they may also come at it from the opposite side."""
    shift: Vec = ORIGIN
    """This further offset is ahead, inward across the body, and up, in metres."""
    tilt: float = 0.0
    """The carried thing tips back toward the person by this many degrees."""
    pivot: Vec = ORIGIN
    """This is a further offset, which tilts with the thing."""
    turn: float = 0.0
    """The fingers point inward, across the body, by this many degrees."""
    dip: float = 0.0
    """They then point down by this many degrees."""
    roll: float = 0.0
    """The hand then rolls about them by this many degrees, toward having its palm up."""
    by_frame: bool = False
    """If true, those three turn the x of the frame that is `put`, and not the fingers."""
    nearest_point: bool = False
    """If true, what goes to the place is the upper end of the carried thing that is toward the person."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        places = sum(
            map(bool, (self.at, self.on, self.before, self.over, self.across, self.against, self.between))
        )
        putting = (self.put or (self.bare and self.work)) and not self.grip and places == 1
        gripping = self.grip and not (self.put or self.bare) and places == bool(self.at)
        if not (putting or (gripping and self.at in (None, CHEST))):
            raise ValueError(
                "give either `grip`, or `put` with one of `at`, `on`, `over`, `across`, `against`, "
                "`between` and `before`, or `bare` with `at`, `across` or `against`"
            )
        if self.nearest_point and not (self.put and self.at):
            raise ValueError("`nearest_point` has no effect without `put` and `at`")
        if self.spot and not self.on:
            raise ValueError("`spot` has no effect without `on`")
        if "patch" in self.model_fields_set and not self.across:
            raise ValueError("`patch` has no effect without `across`")
        if (unused := self.model_fields_set & POSING) and self.grip and not self.at:
            raise ValueError(f"`{min(unused)}` has no effect on a grip")
        if unused and self.between:
            raise ValueError(f"`{min(unused)}` has no effect with `between`")
        return self

    @property
    def name(self) -> str:
        return self.grip or self.work or self.on or self.before or self.over or self.between or ""

    @property
    def work(self) -> str | None:
        """The frame, landmark, surface or object at which the hand works, if it does."""
        return self.at or self.across or self.against

    @property
    def anchor(self) -> Anchor:
        return "world" if not self.at or "." in self.at else "chest" if self.at == CHEST else "head"

    @property
    def bare_grip(self) -> Grip | None:
        """The grip of an empty hand that is put somewhere, or None for any other target."""
        if self.put or not self.bare:
            return None
        return Grip("", ORIGIN, (1.0, 0.0, 0.0), (0.0, 0.0, -1.0), self.bare, BARE_RADIUS, 0.0)

    def shifted(self, side: Side) -> Pose:
        """Return the `shift` for one hand."""
        ahead, inward, up = self.shift
        return Pose((ahead, -OUTWARD[side] * inward, up))

    def attitude(self, side: Side) -> Pose:
        """Return the pose of what is put, from the shifted place."""
        inward = -OUTWARD[side]
        turned = from_roll_pitch_yaw(
            inward * radians(self.roll), radians(self.dip), inward * radians(self.turn)
        )
        return Pose(rotation=about_y(-radians(self.tilt))) @ Pose(self.pivot, turned)
