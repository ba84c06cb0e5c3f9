"""Describes recorded motion on our skeleton, and how an affordance asks a library for some."""

from dataclasses import dataclass
from typing import Annotated, Literal, Protocol, Self, get_args

from pydantic import Field, model_validator

from ahmss_core.file_model import FileModel
from ahmss_core.math.arrays import Array
from ahmss_core.spatial import Vec

AnnotatedPart = Literal["head", "trunk", "left_arm", "right_arm", "legs"]
BODY_PARTS: tuple[AnnotatedPart, ...] = get_args(AnnotatedPart)


@dataclass(frozen=True, eq=False)
class Motion:
    """Holds postures (frame, channel) at an even rate. They are as performed, so may pass our limits."""

    rate: float
    postures: Array
    stature: float
    offsets: dict[str, Vec]
    """These place the performer's joints, as in `Body.offsets`."""

    @property
    def seconds(self) -> float:
        return (len(self.postures) - 1) / self.rate


class MotionRequest(FileModel):
    """Asks for a clip by `name`, or the best match of a `query`. With neither, it asks for nothing."""

    name: str | None = None
    query: str | None = None
    minimum: Annotated[float, Field(gt=0, le=100)] = 100.0
    """This percentage of the query must match."""
    start: Annotated[float, Field(ge=0)] | None = Field(default=None, alias="from")
    end: Annotated[float, Field(gt=0)] | None = Field(default=None, alias="until")
    """Both are seconds into the clip. They override a time sequence that the query matched."""

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if self.name and self.query:
            raise ValueError("give a clip's name or a query, not both")
        if not (self.name or self.query) and (self.start, self.end) != (None, None):
            raise ValueError("'from' and 'until' need a clip's name or a query")
        if self.end is not None and self.end <= (self.start or 0.0):
            raise ValueError("'until' must be later than 'from'")
        return self


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Holds a library's answer, which is the stretch of a clip that was asked for."""

    name: str
    motion: Motion
    parts: tuple[AnnotatedPart, ...]
    """The clip is annotated as using these parts of the body."""


class MotionSource(Protocol):
    """Answers requests for clips, as a motion library does."""

    def excerpt(self, request: MotionRequest) -> Excerpt:
        """Return the stretch that was asked for. Raise InputError if no clip answers the request."""
