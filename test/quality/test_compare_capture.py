import json

import marker_spans as spans
import numpy as np
import pytest
from compare_capture import captured, main, tally
from marker_figures import FIGURES
from marker_track import LEG, RATE, Span, Track
from PIL import Image
from pytest import approx
from scipy.spatial.transform import Rotation
from shared_data import MOCAP, needs_shared

needs_capture = needs_shared(MOCAP)

TIMES = np.arange(8 * RATE) / RATE
HIP = 0.9
HEIGHTS = {
    "foot": 0.02,
    "ankle": 0.06,
    "knee": 0.48,
    "hip": HIP,
    "wrist": 0.85,
    "elbow": 1.1,
    "shoulder": 1.4,
}


def standing():
    """A puppet that faces +x with its feet 20 cm apart."""
    points = {"head": (0.0, 0.0, 1.6)}
    for side, y in (("left", 0.1), ("right", -0.1)):
        points |= {f"{side}_{joint}": (0.0, y, z) for joint, z in HEIGHTS.items()}
    return {name: np.tile(point, (len(TIMES), 1)) for name, point in points.items()}


def ease(start, seconds):
    return (1 - np.cos(np.pi * np.clip((TIMES - start) / seconds, 0, 1))) / 2


def rotate(points, names, axis, degrees, about):
    turn = Rotation.from_euler(axis, degrees[:, None], degrees=True)
    for name in names:
        points[name] = turn.apply(points[name] - about) + about


def figures(track, span, *names):
    return [FIGURES[name](track, span) for name in names]


def test_steps_are_counted_timed_and_sized():
    points = standing()
    for side, start, travel in (("left", 1.0, 0.5), ("right", 1.6, 1.0), ("left", 2.2, 0.5)):
        for joint in ("ankle", "foot"):
            points[f"{side}_{joint}"][:, 0] += travel * ease(start, 0.5)
            points[f"{side}_{joint}"][:, 2] += 0.07 * np.sin(np.pi * ease(start, 0.5))
    track = Track(points)
    (span,) = spans.all_steps(track)
    names = ("steps", "duration s", "step time s", "longest step cm", "foot lift cm", "widest stance cm")
    assert figures(track, span, *names) == approx([3, 1.7, 0.6, np.hypot(50, 20), 7, 20], rel=0.03)


def test_marker_noise_is_not_a_step():
    noise = np.random.default_rng(0).normal(0, 0.002, (len(TIMES), 3))
    track = Track.of({name: (at + noise) / LEG for name, at in standing().items()}, 120)
    assert len(track) == 4 * RATE
    assert track.standing_height == approx(HIP, abs=0.005)
    assert track.steps == []
    assert np.isnan(FIGURES["step time s"](track, Span(0, 100)))


@pytest.mark.parametrize("angle", [180, -180])
def test_a_turn_has_its_angle_and_rate(angle):
    points = standing()
    rotate(points, list(points), "z", 100 + angle * ease(2, 4), np.zeros(3))
    track = Track(points)
    names = ("duration s", "turned deg", "turn rate deg/s")
    # Half a cosine over 4 s covers its middle 90% in 2.85 s, and its middle two thirds in 1.86 s.
    assert figures(track, *spans.turn(track), *names) == approx([2.85, 162, 70.7], rel=0.06)
    assert figures(track, *spans.tightest_turn(track), *names) == approx([1.86, 120, 70.7], rel=0.02)


def test_sitting_has_its_drop_and_lean():
    points = standing()
    upper = ["left_shoulder", "right_shoulder", "head"]
    rotate(points, upper, "y", 40 * (ease(2, 0.5) - ease(2.5, 1.5)), np.array([0, 0, HIP]))
    for name in (*upper, "left_hip", "right_hip"):
        points[name][:, 2] -= 0.4 * ease(2, 1.2)
    track = Track(points)
    names = ("duration s", "pelvis drop cm", "trunk lean deg", "lean peaks at %")
    assert figures(track, *spans.sitting_down(track), *names) == approx([2, 40, 40, 27], rel=0.08)
    assert spans.standing_up(track) == []


def test_a_drink_has_its_arm_elevation():
    points = standing()
    raised = -80 * (ease(2, 1) - ease(4, 1))
    rotate(points, ["right_elbow", "right_wrist"], "y", raised, points["right_shoulder"])
    track = Track(points)
    (span,) = spans.drink(track)
    assert span.first / RATE == approx(2, abs=0.2)
    assert span.last / RATE == approx(5, abs=0.2)
    assert figures(track, span, "arm elevation deg", "elbow out cm") == approx([80, 0], abs=0.1)


def test_a_missing_clip_is_named(tmp_path, capsys):
    assert main([str(tmp_path), "--only", "start"]) == 1
    assert "has no accad/Male1_B1_" in capsys.readouterr().err


@needs_capture
@pytest.mark.parametrize(("clip", "angle"), [("B10", 45), ("B9", 90), ("B14", -135), ("B15", -180)])
def test_captured_turns_are_those_that_their_names_say(clip, angle):
    track = captured(MOCAP, clip)
    (span,) = spans.turn(track)
    assert track.heading[span.last] - track.heading[span.first] == approx(angle, abs=20)


@needs_capture
def test_the_command_gives_figures_and_a_picture(tmp_path, capsys):
    assert main([str(MOCAP), "--only", "side step", "--json", "--pictures", str(tmp_path)]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert result["figures"]["steps"]["capture"] == {"low": 2, "median": 2, "high": 2}
    assert result["figures"]["travel cm"]["ours"]["median"] == approx(70, abs=10)
    assert np.asarray(Image.open(tmp_path / "side_step.png")).min() == 0


@needs_shared(MOCAP.parent / "more_mocap")
def test_a_run_is_timed_as_the_captured_ones_are(capsys):
    assert main([str(MOCAP), "--json", "--only", "run 2.7", "--only", "run start", "--only", "run stop"]) == 0
    steady, start, stop = (each["figures"] for each in json.loads(capsys.readouterr().out))
    for figure in (steady["running step s"], steady["stance s"], start["duration s"], stop["duration s"]):
        assert figure["ours"]["median"] == approx(figure["capture"]["median"], rel=0.25)


def test_the_tally_counts_medians_within_a_quarter_of_capture():
    ours = {"near": {"median": -2.4}, "far": {"median": -2.6}, "unmeasured": None}
    figures = {name: {"ours": each, "capture": {"median": -2.0}} for name, each in ours.items()}
    assert tally([{"figures": figures}]) == "1 of 3 figures are within 25% of capture."
