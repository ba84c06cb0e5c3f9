"""The trait `washbasin` lets people wash their hands and dishes under a tap.

They hold them at the frame `washing`, which it adds below the spout.
"""

from math import degrees

from ahmss_core.file_model import FileModel
from ahmss_core.formats.objects.traits.subject import SELF, Knowledge, Subject
from ahmss_core.spatial import heading_of

SPOUT, WASHING = "spout", "washing"
OF_A_TAP = SPOUT, "lever", "flow"
BELOW_THE_SPOUT = 0.11  # metres to the middle of the hands


class Options(FileModel):
    pass


def knowledge(subject: Subject, options: Options) -> Knowledge:
    if not all(map(subject.thing.offers, OF_A_TAP)):
        if subject.is_inherited:  # the type has taken out what its base had
            return Knowledge({})
        raise subject.error(
            "is for a tap, with the frame `spout`, the grip `lever` and the state `flow`. "
            "For a sink, rest a `tap` on it"
        )
    (x, y, z), rotation = subject.world.frame(SELF, SPOUT)
    # Its x is ahead of someone who stands before the spout.
    frame = {"at": (x, y, z - BELOW_THE_SPOUT), "rpy": (0.0, 0.0, degrees(heading_of(rotation)) + 180.0)}
    return Knowledge({"frames": {WASHING: frame}}, [subject.stock("washbasin")])
