"""The trait `screwable` lets screws be driven into an object with a power screwdriver.

The file may give the frame `screw`, or `screw_1`, `screw_2` and so on, at each head when it is tight. Their
z axes are parallel. The tool has the frame `bit`, with z up the tool, and the state `screw`.
"""

import re

import numpy as np

from ahmss_core.file_model import FileModel
from ahmss_core.formats.objects.traits.subject import SELF, Knowledge, Subject
from ahmss_core.spatial import Vec

STATE, FRAME = "tight", "screw"
SCREWS = re.compile(rf"{FRAME}(_\d+)?")
BESIDE = 0.11  # metres from the outermost screw to the palm that steadies the work
EACH_SCREW = slice(2, -2)  # of the file's phases


class Options(FileModel):
    pass


def knowledge(subject: Subject, options: Options) -> Knowledge:
    found = subject.lacking(state={STATE: 0})
    if names := [name for name in subject.file.frames if SCREWS.fullmatch(name)]:
        from_first = subject.world.frame(SELF, names[0]).inverse()
        heads = [from_first.apply(subject.world.frame(SELF, name).position) for name in names]
    else:
        names, heads = [FRAME], [(0.0, 0.0, 0.0)]
        found["frames"] = {FRAME: {"at": subject.middle_of_top()}}
    middle = np.mean(heads, axis=0)
    blanks = {"first": names[0], "beside": f"{-BESIDE - np.linalg.norm(heads - middle, axis=1).max():.4f}"}
    blanks |= _coordinates("middle", tuple(middle)) | _coordinates("last", heads[-1])
    files = [
        subject.stock(
            "screwable",
            **blanks,
            **_coordinates("this", head),
            **_coordinates("next", heads[min(number, len(heads) - 1)]),
            suffix=names[number - 1].removeprefix(FRAME),
            last_suffix=names[-1].removeprefix(FRAME),
            feeds=str(int(number < len(heads))),
            share=f"{number / len(heads):.4f}",
        )
        for number, head in enumerate(heads, 1)
    ]
    first, *others = (file.data["affordances"]["screw"]["phases"] for file in files)
    first[EACH_SCREW] += [phase for phases in others for phase in phases[EACH_SCREW]]
    return Knowledge(found, files[:1])


def _coordinates(name: str, point: Vec) -> dict[str, str]:
    return {f"{name}_{axis}": f"{value:.4f}" for axis, value in zip("xyz", point, strict=True)}
