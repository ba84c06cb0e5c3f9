"""What a scenario file may say. Lengths are in metres and angles in degrees."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from ahmss_core.files.human_file import Mass, Stature
from ahmss_core.files.model import FileModel, Format
from ahmss_core.files.object_file import StateValue

MAX_DISTANCE = 10_000.0


def _one_word(id: str) -> str:
    if len(id.split()) != 1 or id != id.strip() or set(id) & set(".:=$") or id == "while":
        raise ValueError(f"'{id}' cannot be an id. Use one word without . : = or $, other than 'while'")
    return id


def _or_empty(empty: Any) -> BeforeValidator:
    """A key with nothing after it holds nothing."""
    return BeforeValidator(lambda value: empty if value is None else value)


Id = Annotated[str, AfterValidator(_one_word)]
Coordinate = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]
Degrees = Annotated[float, Field(ge=-3600, le=3600)]


class HumanEntry(FileModel):
    at: tuple[Coordinate, Coordinate] | None = None
    heading: Degrees | None = None
    height: Stature | None = None
    mass: Mass | None = None
    body: str | None = None
    pace: Annotated[float, Field(ge=0.5, le=1.5)] = 1.0
    seated_on: str | None = None
    holding: str | None = None
    script: Annotated[list[str], _or_empty([])] = Field(default=[])


class ObjectEntry(FileModel):
    """Any other key is a parameter of the type."""

    model_config = ConfigDict(extra="allow")

    type: str
    at: tuple[Coordinate, Coordinate] | None = None
    heading: Degrees | None = None
    rests_on: str | None = None
    attached_to: str | None = None
    offset: tuple[Coordinate, Coordinate, Coordinate] | None = None
    rpy: tuple[Degrees, Degrees, Degrees] | None = None
    state: Annotated[dict[str, StateValue], _or_empty({})] = Field(default={})


class ScenarioFile(FileModel):
    format: Format
    humans: Annotated[dict[Id, HumanEntry], _or_empty({})] = Field(default={})
    objects: Annotated[dict[Id, ObjectEntry], _or_empty({})] = Field(default={})
