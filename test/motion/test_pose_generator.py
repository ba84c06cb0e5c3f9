"""Another pose generator takes the place of the procedural gait, and is repaired like it."""

import numpy as np
import pytest
from playing import WHO, play

from ahmss_algorithms.locomotion.feet import swing_shares
from ahmss_algorithms.locomotion.generator import GaitPoses
from ahmss_algorithms.locomotion.step_rows import steps_of
from ahmss_algorithms.plugins.coordinate import Coordinate
from ahmss_algorithms.plugins.push import Push
from ahmss_algorithms.plugins.steer import Steer
from ahmss_algorithms.plugins.walk import Walk
from ahmss_algorithms.postures import rest
from ahmss_core.skeleton import SLOT

TILT = 0.3  # radians of the neck, to the side


class StiffGait:
    """Keeps the pelvis at its standing height and the feet level, and tilts the neck."""

    def generate(self, request):
        postures, feet = request.base_postures(), []
        postures[:, SLOT["neck"].start] = TILT
        for foot in (0, 1):
            _, landings, prints = steps_of(request.footsteps, foot)
            flat = rest.flat_feet(request.body, np.vstack([request.start[foot], prints]))
            stances = np.array([(*ball, yaw, 0.0, 0.0) for ball, yaw, *_ in flat])
            swing = swing_shares(request.footsteps, foot, request.root.times)
            progress = np.searchsorted(landings, request.root.times) + swing
            goals = np.column_stack([np.interp(progress, range(len(flat)), each) for each in stances.T])
            goals[:, 2] += 0.05 * np.sin(np.pi * swing)
            feet.append(goals)
        return GaitPoses(postures, np.stack(feet, axis=1))


@pytest.mark.parametrize(
    ("algorithm", "command", "objects"),
    [
        (Walk, "walk to=3,0", None),
        (Push, "push cart to=3,0", {"cart": {"type": "cart", "at": [1, 0]}}),
        (Coordinate, "pass_through gap", {"gap": {"type": "gap", "at": [1.5, 0]}}),
        (Steer, "steer seconds=1", None),
    ],
    ids=["walk", "push", "coordinate", "steer"],
)
def test_one_attribute_changes_how_a_walk_is_posed(tmp_path, monkeypatch, algorithm, command, objects):
    usual = play(tmp_path, [command], objects, rate=10)
    monkeypatch.setattr(algorithm, "pose_generator", StiffGait())
    stiff = play(tmp_path, [command], objects, rate=10)

    assert stiff.actions[0].status == "done"
    assert stiff.postures(WHO)[:, SLOT["neck"].start].max() == pytest.approx(TILT, abs=0.05)
    assert usual.postures(WHO)[:, SLOT["neck"].start].max() < TILT / 2
    assert stiff.postures(WHO)[-1, :2] == pytest.approx(usual.postures(WHO)[-1, :2], abs=0.01)


def test_another_generator_is_repaired_too(tmp_path, monkeypatch):
    monkeypatch.setattr(Walk, "pose_generator", StiffGait())
    tracks, plan = [], Walk.plan

    def recorded(self, timing):
        tracks.append(plan(self, timing))
        return tracks[-1]

    monkeypatch.setattr(Walk, "plan", recorded)
    play(tmp_path, ["walk to=3,0"], rate=10)
    assert np.ptp(tracks[0].channels["posture"][:, 2]) > 0.01  # the pelvis dips, or the legs would not reach
