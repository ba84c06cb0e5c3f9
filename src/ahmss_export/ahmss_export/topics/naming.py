"""The names of frames, and where the scenario lies among a user's own."""

from dataclasses import dataclass
from functools import lru_cache

from ahmss_core.ros_names import ROOT_FRAME, ros_name
from ahmss_core.spatial import Place

LIMB_FRAMES = {
    f"{side[0]}_{joint}": f"{side}_{joint}"
    for side in ("left", "right")
    for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
}
"""REP-155's name for each of our limb joints."""
_REP_155 = tuple(f"{kind}_" for kind in ("body", "torso", "head", "face", "gaze", *LIMB_FRAMES))
_NO_OFFSET = Place(0.0, 0.0, 0.0)
_ros_name = lru_cache(maxsize=16384)(ros_name)


@dataclass(frozen=True)
class Naming:
    """No `ros_name` ends in an underscore, so adding one or two keeps a name apart from all others."""

    root_frame: str = ROOT_FRAME
    origin: Place = _NO_OFFSET
    """Where the scenario's origin lies in the root frame."""
    tf_prefix: str = ""
    """Goes verbatim before every frame but the root."""

    def frame(self, id: str, member: str = "") -> str:
        """Of an object, one of its parts, or a person's joint."""
        name = _ros_name(id)
        if member:
            return self._placed(f"{name}/{_ros_name(member)}")
        return self._placed(f"{name}_" if name.startswith(_REP_155) else name)

    def human_frame(self, kind: str, id: str) -> str:
        """One of REP-155, such as `body` or `l_wrist`."""
        return self._placed(f"{kind}_{_ros_name(id)}")

    def _placed(self, name: str) -> str:
        name = self.tf_prefix + name
        return f"{name}__" if name == self.root_frame else name
