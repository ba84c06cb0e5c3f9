"""This model says what an object type's file may hold. Lengths are in metres and angles in degrees."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from ahmss_core.file_model import Name
from ahmss_core.formats.models.device_entries import CameraEntry, GripperEntry, LightEntry, ScannerEntry
from ahmss_core.formats.models.field_types import StateValue, one_or_more
from ahmss_core.formats.models.geometry_entries import OccupancyEntry, PartEntry, ShapeEntry
from ahmss_core.formats.models.holding_entries import EnclosureEntry, GripEntry, SurfaceEntry, VesselEntry
from ahmss_core.formats.models.place_entries import (
    LeadsUpEntry,
    MountEntry,
    OpeningEntry,
    PlaceEntry,
    PlacementEntry,
    PosedEntry,
)
from ahmss_core.formats.models.type_header import ModelFiles, TypeHeader
from ahmss_core.formats.yaml_text.expressions import LARGEST, WORKED_OUT
from ahmss_core.scene.affordance import Affordance
from ahmss_core.scene.phase import Phase
from ahmss_core.scene.support import SupportKind


def traits_by_name(given: Any) -> Any:
    """Return `traits` as a mapping to each trait's options. A file may give a list of names, or one name."""
    named: dict[str, Any] = {}
    for each in given if isinstance(given, list) else [given]:
        if not isinstance(each, str | dict):
            return given  # the model words the mistake
        named |= {each: {}} if isinstance(each, str) else each
    return named


Options = dict[str, Any] | None
Traits = Annotated[
    dict[str, Options],
    BeforeValidator(
        traits_by_name, json_schema_input_type=str | list[str | dict[str, Options]] | dict[str, Options]
    ),
]


class ObjectFile(ModelFiles, TypeHeader):
    model_config = ConfigDict(extra="forbid")

    traits: Traits = Field(default={})
    """Each gives the usual affordances, with what they need found from the shapes."""
    mass: Annotated[float | None, Field(gt=0, le=LARGEST), WORKED_OUT] = None
    """In kilograms."""
    floor: bool = False
    """If true, its level tops are floors wherever there is room to stand, however like furniture they are."""
    tried_on: Name | None = None
    """`ahmss check` rests it on an object of this type, in place of a table."""
    placement: PlacementEntry | None = None
    """For a type whose parameters say where it is."""
    opening: OpeningEntry | None = None
    """The object cuts this gap in any wall that it stands in."""
    mount: MountEntry | None = None
    """The object is made to be mounted, and the studio puts it on the upright face that is clicked."""
    leads_up: LeadsUpEntry | None = None
    """The object rises to an upper floor, and the studio fits it to the edge that is clicked."""
    state: dict[Name, StateValue] = Field(default={})
    """These are its states, each with its starting value from 0 to 1."""
    parts: dict[Name, PartEntry] = Field(default={})
    """States move these parts. A parent comes before its children."""
    shapes: dict[str, ShapeEntry] = Field(default={})
    """These are drawn, and are solid."""
    frames: dict[Name, PosedEntry] = Field(default={})
    """These are named poses, such as a rim or a spout."""
    grips: dict[Name, Annotated[list[GripEntry], Field(min_length=1), one_or_more(GripEntry)]] = Field(
        default={}
    )
    """Hands hold it here. Of a list of alternatives, a person takes the one that strains them least."""
    surfaces: dict[Name, SurfaceEntry] = Field(default={})
    """Objects rest, and people sit, on these level rectangles. The default one is named `top`."""
    enclosure: EnclosureEntry | None = None
    """This space, such as the inside of a cupboard, is opened for whatever is in it."""
    enclosures: dict[Name, EnclosureEntry] = Field(default={})
    """For an object that has more than one."""
    stances: tuple[PlaceEntry, ...] = ()
    """A walk to the object ends at one of these, for a person of 1.72 m. Taller ones stand further off."""
    vessel: VesselEntry | None = None
    """This tells the quality check how it holds liquid. The trait `vessel` writes it."""
    scanner: ScannerEntry | None = None
    """This makes it a lidar, whose beams lie in the plane of this pose."""
    camera: CameraEntry | None = None
    """This gives it a camera."""
    lights: dict[Name, LightEntry] = Field(default={})
    """These light the pictures that cameras take."""
    gripper: GripperEntry | None = None
    """This makes it a robot's gripper."""
    occupancy: OccupancyEntry | None = None
    """This gives it the walls of an occupancy map."""
    while_held: Phase | None = None
    """This phase lasts as long as it is carried. Without one, it cannot be taken."""
    while_supporting: Phase | None = None
    """This phase lasts as long as it supports someone. Without one, it cannot be sat on."""
    postures: dict[SupportKind, Phase] = Field(default={})
    """These last in place of `while_supporting`, while it bears someone in another way than its usual one."""
    affordances: dict[Name, Affordance] = Field(default={})
    """These are the actions that people can do with it."""

    @property
    def every_enclosure(self) -> dict[str, EnclosureEntry]:
        """Return the enclosures by name, which is "" for the one `enclosure`."""
        return ({"": self.enclosure} if self.enclosure else {}) | self.enclosures
