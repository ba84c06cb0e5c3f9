"""The trait `washable` lets a portable thing be scrubbed under a tap.

The fingers scrub the frame `scrubbed`, and the state `clean` goes to 1.
"""

from math import radians, tan

import numpy as np

from ahmss_core.file_model import FileModel, Name
from ahmss_core.formats.objects.traits import portable
from ahmss_core.formats.objects.traits.subject import Knowledge, Subject, in_words
from ahmss_core.formats.yaml_text.document import Document

CLEAN = "clean"
TILT = 15  # degrees toward the person, so that the water runs off
FLAT_DIP, STEEP_DIP = 25, 55  # degrees by which the fingers point down: on a face, and into a hollow
WIDEST_ROUND, ROUND_SHARE = 0.035, 0.3  # the radius of the scrubbing: in metres, and of the radius there is
HOVER = 0.015  # metres, at least, above the spot at which the fingers arrive
UNDERSIDE = 0.05  # metres by which its foot is below where hands are washed
HIGHEST = 0.035  # metres by which the spot may be above there


class Options(FileModel):
    rinsed: Name | None = None
    """This state is washed away, as what is left on a plate is."""


def knowledge(subject: Subject, options: Options) -> Knowledge:
    if "portable" not in subject.file.traits:
        raise subject.error("is for something that is carried. Write `traits: [portable, washable]`")
    radius = np.ptp(subject.bounds(), axis=0)[:2].min() / 2
    return Knowledge({}, washing(subject, subject.middle_of_top().tolist(), radius, options.rinsed))


def washing(
    subject: Subject, spot: list[float], radius: float, rinsed: str | None, *, is_hollow: bool = False
) -> list[Document]:
    """Return the files by which a thing is scrubbed at a spot, which has so many metres of room round it."""
    size = min(ROUND_SHARE * radius, WIDEST_ROUND)
    numbers = dict(zip("xyz", spot, strict=True)) | {"round": size, "rise": size * tan(radians(TILT))}
    numbers["height"] = min(spot[2] - subject.bounds()[0, 2] - UNDERSIDE, HIGHEST)
    numbers["over"] = max(numbers["height"] + HOVER, HIGHEST)
    numbers["dip"] = STEEP_DIP if is_hollow else FLAT_DIP
    files = [subject.stock("washable", rinsed=rinsed or CLEAN, **in_words(numbers | {"tilt": TILT}))]
    if portable.is_a_load(subject):
        files.append(subject.stock("washable_in_two_hands"))
    return files
