"""This module finds the bodies of REP-155 in a tree of frames, and keeps the last moments of each."""

import re
from collections import deque

import numpy as np

from ahmss_core.ros_names import ros_name
from ahmss_core.spatial import Vec
from ahmss_export.topics.naming import LIMB_FRAMES
from ahmss_prediction.frames import FrameTree
from ahmss_prediction.state import LAGS, ROUNDING, WINDOW
from ahmss_prediction.track import POINTS, Track

LONGEST_GAP = 1.0  # seconds without a frame, after which a body's past no longer tells of its motion
SHORTEST_STEP = 0.002
_KINDS = [{ours: kind for kind, ours in LIMB_FRAMES.items()}.get(name, name) for name in POINTS]
_BODY = re.compile(r"(.*?)body_(.+)")
_TOPIC_WORD = re.compile(r"[A-Za-z](_?[A-Za-z0-9]){0,99}")


class Bodies:
    """This class follows every body in a frame tree.

    Bodies go by a name that is legal in a topic: their id, with any prefix but `tf_prefix`.
    """

    def __init__(self, tree: FrameTree, tf_prefix: str = "") -> None:
        self._tree, self._prefix = tree, tf_prefix
        self._pasts: dict[str, deque[tuple[float, list[Vec]]]] = {}
        self.problems: dict[str, str] = {}
        """This says why a body that has some of its frames cannot be followed."""

    def look(self) -> None:
        """Note where each body is. Call it whenever the tree has changed."""
        before, self._pasts, self.problems = self._pasts, {}, {}
        for prefix, id in (m.groups() for frame in self._tree.links if (m := _BODY.fullmatch(frame))):
            frames, word = [f"{prefix}{kind}_{id}" for kind in _KINDS], prefix.removeprefix(self._prefix) + id
            name = word if _TOPIC_WORD.fullmatch(word) else ros_name(word)
            chains = [chain for frame in frames if (chain := self._tree.chain(frame)) is not None]
            missing = [frame for frame in frames if frame not in self._tree.links]
            if len(chains) == len(frames) and name in self._pasts:
                self.problems[f"{prefix}body_{id}"] = f"another body is called '{name}' too"
            elif len(chains) == len(frames):
                self._pasts[name] = before.get(name, deque())
                self._extend(self._pasts[name], chains)
            elif not missing:
                self.problems[name] = f"its frames do not hang from '{self._tree.root}'. Set root_frame"
            elif len(missing) < len(frames):
                self.problems[name] = f"it lacks the frames {', '.join(missing)}"

    def tracks(self) -> dict[str, Track]:
        """Return the track of each body that has been seen for long enough to predict."""
        return {
            name: Track(np.array([time for time, _ in past]), np.array([points for _, points in past]))
            for name, past in self._pasts.items()
            if past and past[-1][0] - past[0][0] >= WINDOW - ROUNDING
        }

    def _extend(self, past: deque[tuple[float, list[Vec]]], chains: list[list[str]]) -> None:
        time = self._tree.latest(chains)
        if time is None or (past and 0 <= time - past[-1][0] < SHORTEST_STEP):
            return
        if past and not 0 < time - past[-1][0] <= LONGEST_GAP:
            past.clear()
        past.append((time, [pose.position for pose in self._tree.poses(chains, time)]))
        while len(past) > 2 and past[1][0] <= time - LAGS[-1]:
            past.popleft()
