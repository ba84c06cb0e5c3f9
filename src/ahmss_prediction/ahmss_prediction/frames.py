"""This module keeps a tree of moving frames, as /tf describes one. It imports no ROS."""

from collections import deque
from dataclasses import dataclass, field
from math import hypot

from ahmss_core.spatial import Pose, lerp, nlerp

KEPT = 200  # poses a frame, for finding it at the time of a slower one
MOST_DEPTH = 100
FURTHEST = 1e9  # metres
RESTART = 1.0  # seconds: a stamp further back than this is a clock that was reset, not a late message


@dataclass
class _Link:
    parent: str
    static: bool
    heard: float = 0.0
    poses: deque[tuple[float, Pose]] = field(default_factory=lambda: deque(maxlen=KEPT))

    def at(self, time: float) -> Pose:
        later_time, later = self.poses[-1]
        if self.static or time >= later_time:
            return later
        for stamp, pose in reversed(self.poses):
            if stamp <= time:
                share = (time - stamp) / (later_time - stamp)
                return Pose(lerp(pose[0], later[0], share), nlerp(pose[1], later[1], share))
            later_time, later = stamp, pose
        return later


class FrameTree:
    """A frame tree keeps each frame's recent poses in its parent, and interpolates between them."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.links: dict[str, _Link] = {}

    def put(self, parent: str, child: str, stamp: float | None, pose: Pose, heard: float = 0.0) -> None:
        """Store a frame's pose, unless it is broken.

        With no `stamp` it is static. `heard` is by any steady clock.
        """
        size = hypot(*pose.rotation)
        if not (hypot(*pose.position) < FURTHEST and abs(size - 1) < 0.01):
            return
        link = self.links.get(child)
        if link is None or stamp is None or link.static or link.parent != parent:
            link = self.links[child] = _Link(parent, stamp is None)
        elif stamp < link.poses[-1][0] - RESTART:
            link.poses.clear()
        elif stamp < link.poses[-1][0]:
            return
        elif stamp == link.poses[-1][0]:
            link.poses.pop()
        link.heard = heard
        link.poses.append((stamp or 0.0, pose))

    def forget(self, heard_before: float) -> None:
        self.links = {n: link for n, link in self.links.items() if link.static or link.heard >= heard_before}

    def chain(self, frame: str) -> list[str] | None:
        """Return the frames from below the root down to this one, or None if the root is not above it."""
        found: list[str] = []
        while frame != self.root:
            if frame not in self.links or len(found) > MOST_DEPTH:
                return None
            found.append(frame)
            frame = self.links[frame].parent
        return found[::-1]

    def latest(self, chains: list[list[str]]) -> float | None:
        """Return the last time at which all the chains are known, as in tf2, or None if none moves."""
        links = (self.links[frame] for chain in chains for frame in chain)
        return min((link.poses[-1][0] for link in links if not link.static), default=None)

    def poses(self, chains: list[list[str]], time: float) -> list[Pose]:
        """Return the pose of each chain's last frame, in the root."""
        known = {self.root: Pose()}
        for frame in (frame for chain in chains for frame in chain if frame not in known):
            known[frame] = known[self.links[frame].parent] @ self.links[frame].at(time)
        return [known[chain[-1] if chain else self.root] for chain in chains]
