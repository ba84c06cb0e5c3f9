"""Captured clips, played by people and by a chair."""

import numpy as np
import pytest
from playing import WHO, during, faults, pelvis_speed, play
from shared_data import MOCAP, needs_shared

from ahmss import motions
from ahmss_core.math import rotations

CMU = MOCAP / "cmu"
ANNOTATED = {
    "14_27": ["sit", "happy"],
    "14_31": ["sit", "stand_up", "tired"],
    "86_09": ["sit", "neutral"],
    "14_37": ["drink"],
    "14_24": ["wave"],
    "16_17": [],
}
pytestmark = needs_shared(CMU)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("captured") / "clips.db"
    with motions.open_library(path) as library:
        for name, terms in ANNOTATED.items():
            motions.import_file(library, CMU / f"{name}.bvh", origin="captured")
            for term in terms:
                library.annotate(name, term)
    return path


@pytest.fixture(autouse=True)
def library(own_default_library, stored, monkeypatch):
    monkeypatch.setenv("AHMSS_LIBRARY", str(stored))


def chair(seat_height):
    return {"chair": {"type": "chair", "at": [1.5, 1], "heading": 200, "seat_height": seat_height}}


@pytest.mark.parametrize(
    ("mood", "height", "seat"), [("tired", 1.72, 0.45), ("happy", 1.55, 0.6), ("neutral", 1.9, 0.38)]
)
def test_a_chair_plays_a_captured_sitting_within_every_limit(tmp_path, mood, height, seat):
    script = [f"sit chair query=sit,{mood}", "wait seconds=0.5", "stand_up chair query=stand_up"]
    run = play(tmp_path, script, chair(seat), height=height)
    assert run.frames[during(run, "wait").argmax() + 1].people[WHO].support == "chair"
    assert faults(run) == []


def test_the_clip_decides_how_the_person_sits(tmp_path):
    def nods(line):
        run = play(tmp_path, [line], chair(0.45), rate=20)
        ahead = rotations.rotate(run.joints(WHO).rotation("head"), (1, 0, 0))
        return np.degrees(np.arcsin(-ahead[during(run, "sit", "sit"), 2])).max()

    assert nods("sit chair query=sit,tired") > nods("sit chair") + 15


@pytest.mark.parametrize(("clip", "side"), [("14_37", "left"), ("14_24 until=7", "right")])
def test_drinking_and_waving_mix_with_a_walk(tmp_path, clip, side):
    run = play(tmp_path, [f"play clip={clip} while walk to=10,0"])
    joints = run.joints(WHO)
    raised = joints.point(f"{side}_wrist")[:, 2] > joints.point("spine3")[:, 2]
    assert raised.sum() > run.rate / 2
    assert pelvis_speed(run)[raised].min() > 0.5
    assert faults(run) == []


def test_a_captured_turn_keeps_the_feet_planted_on_a_smaller_body(tmp_path):
    run = play(tmp_path, ["play clip=16_17"], height=1.5)
    assert np.degrees(run.frames[-1].people[WHO].place.heading) == pytest.approx(90, abs=20)
    assert faults(run) == []
