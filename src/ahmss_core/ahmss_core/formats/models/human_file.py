"""Says what a human file holds, and reads one over the default."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from ahmss_core.body.manner import MannerName
from ahmss_core.errors import unknown_name
from ahmss_core.file_model import FileModel, Format, within
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.skeleton import SLOT

Stature = Annotated[float, within(1.2, 2.2, "metres")]
Mass = Annotated[float, within(25, 200, "kilograms")]
Build = Literal["slim", "average", "stout", "heavy", "varied"]
Share = Annotated[float, Field(gt=0)]
FaceShare = Annotated[float, within(-0.15, 0.15, "of the stature")]
Percent = Annotated[float, Field(gt=0, le=100)]
Range = tuple[Annotated[float, Field(ge=-180, le=0)], Annotated[float, Field(ge=0, le=180)]]

STACKED = ("ankle_height", "shank", "thigh", "neck", "head")  # the trunk is the rest of the stature
LEAST_TRUNK = 0.2
MOST_CHANGE = 1.5  # times the default share, either way. Beyond it, a value is probably in metres


class JointRange(FileModel):
    x: Range = (0.0, 0.0)
    y: Range = (0.0, 0.0)
    z: Range = (0.0, 0.0)


class SegmentMass(FileModel):
    mass: Percent
    centre: Percent
    gyration: tuple[Percent, Percent, Percent]


class HumanFile(FileModel):
    format: Format
    """This is the version of the file format, which is 1."""
    sex: Literal["male", "female"]
    """This picks the table of `masses`."""
    height: Stature
    """This is in metres."""
    body_mass_index: Annotated[float, within(14, 50)]
    """This gives the mass, where none is stated."""
    mass: Mass | None = None
    """This is in kilograms."""
    manner: MannerName = "seeded"
    """This changes gait, stance and pace, unless the scenario gives another."""
    lengths: dict[str, Share]
    """These are between joint centres, as shares of the height. The trunk takes what is left."""
    radii: dict[str, Share]
    """These size the collision capsules, as shares of the height."""
    face: dict[str, tuple[FaceShare, FaceShare, FaceShare]]
    """Each landmark is so far forward, left and up from the head joint, in shares of the height."""
    ranges: dict[str, JointRange]
    """These are the joint limits of the left side: degrees of swing about x and y, and of twist about z."""
    masses: dict[Literal["male", "female"], dict[str, SegmentMass]]
    """These are the tables of segment masses."""
    skin: str | None = None
    """A rigged glb, to be drawn in place of the mannequin."""
    skin_joints: dict[str, str] = Field(default={})
    """The skin's names for any of our joints that are not found without."""


def read_human(default: Path, own: Path | None = None) -> HumanFile:
    """Return the default human file, overlaid with one that gives only what differs."""
    base = Document.read(default)
    if own is None:
        return base.parse(HumanFile)
    document = Document.read(own)
    if not isinstance(document.data, dict) or "format" not in document.data:
        raise document.error("a human file starts with `format: 1`")

    def overlay(under: Any, over: Any, keys: tuple[str, ...]) -> Any:
        if not (isinstance(under, dict) and isinstance(over, dict)):
            return over
        if len(keys) == 1 or keys[:1] == ("masses",):
            for name in sorted(over.keys() - under.keys()):
                raise document.error(unknown_name("key", name, under), *keys, name)
        return under | {key: overlay(under.get(key), value, (*keys, key)) for key, value in over.items()}

    file = document.parse(HumanFile, overlay(base.data, document.data, ()))
    _check_changes(document, file, base.parse(HumanFile))
    return file


def _check_changes(document: Document, file: HumanFile, default: HumanFile) -> None:
    if file.mass and "body_mass_index" in document.data:
        raise document.error("'body_mass_index' has no effect with mass", "body_mass_index")
    if file.skin_joints and file.skin is None:
        raise document.error("'skin_joints' has no effect without skin", "skin_joints")
    for section in ("lengths", "radii"):
        for name, share in getattr(file, section).items():
            usual = getattr(default, section)[name]
            low, high = usual / MOST_CHANGE, usual * MOST_CHANGE
            if not low <= share <= high:
                problem = f"'{name}' is a share of the stature, from {low:.3g} to {high:.3g}, not {share:g}"
                raise document.error(problem, section, name)
    if sum(file.lengths[name] for name in STACKED) > 1 - LEAST_TRUNK:
        problem = f"{', '.join(STACKED)} must leave {LEAST_TRUNK:g} of the stature for the trunk"
        raise document.error(problem, "lengths")
    if any(file.ranges["pelvis"].z):
        raise document.error("'z' has no effect: the pelvis turns freely", "ranges", "pelvis", "z")
    for name in file.ranges.keys() & SLOT.keys():
        if sum(file.ranges[name].x) or sum(file.ranges[name].z):
            raise document.error(f"the x and z of {name} must be the same to both sides", "ranges", name)
