"""This package puts a user's rigged glb onto our body."""

from pathlib import Path

from ahmss_core.body.model import Body
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.sources import cached_reader
from ahmss_core.scene.model import Skin
from ahmss_motions.capture.rig import ADVICE, MAPPABLE, find_rig
from ahmss_motions.skins.fitting import fitted
from ahmss_motions.skins.glb import read_figure

__all__ = ["read_skin"]

_read_figure = cached_reader(8)(read_figure)


def read_skin(path: Path, named: dict[str, str], body: Body) -> Skin:
    """Return a file's figure fitted to a body.

    `named` has the file's names for some of our joints. The text of a ValueError is written to follow the
    file's name.
    """
    figure = _read_figure(path.resolve())
    names = figure.skeleton.names
    for ours, theirs in named.items():
        for kind, name, valid in (("joint of ours", ours, MAPPABLE), ("joint of the file", theirs, names)):
            if name not in valid:
                raise ValueError(f"does not suit `skin_joints`: {unknown_name(kind, name, valid)}")
    try:
        rig = find_rig(figure.skeleton, {ours: names.index(theirs) for ours, theirs in named.items()})
    except InputError as error:
        problem = error.problem.replace(ADVICE, "Name them, as in `skin_joints: {left_wrist: NAME}`")
        raise ValueError(f"has a skeleton in which {problem}") from None
    return fitted(figure, rig, body)
