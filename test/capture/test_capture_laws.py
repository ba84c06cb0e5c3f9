"""Seeded properties: the readers against plain forward kinematics, our own export, and any damage."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from core.laws import generators, seeded
from export import handmade
from hypothesis import given, settings
from hypothesis import strategies as st
from known_rigs import RIGS
from made_acclaim import amc_text, asf_text, person
from made_motions import BODY, body_of, held, joints_in, load, saved, walk
from made_rigs import bvh_text, numbers
from plain_readers import amc_positions, bvh_positions

from ahmss import InputError
from ahmss_core.body import kinematics
from ahmss_core.math import rotations
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Human
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import ARM, SIDES, SLOT, SPINE, sided
from ahmss_export.bvh import write_bvh
from ahmss_motions.capture import read_take
from ahmss_motions.traits import measure


def some_of(generator, names):
    return [str(name) for name in generator.permutation(names)[: generator.integers(len(names) + 1)]]


def assert_same_joints(path, expected):
    take = read_take(path)
    assert sorted(filter(None, take.names)) == sorted(expected)
    for name, points in expected.items():
        assert np.abs(take.positions[:, take.names.index(name)] - points).max() < 1e-6


@seeded
@given(generators, st.integers(1, 4))
def test_any_bvh_tree_reads_as_plain_kinematics_has_it(generator, frames):
    columns, lines = [], ["HIERARCHY"]

    def write(depth):
        offset = generator.uniform(5, 30, 3) * generator.choice([-1, 1], 3)
        channels = some_of(generator, [axis + kind for axis in "XYZ" for kind in ("position", "rotation")])
        channels = channels or ["Yrotation"] * (not depth)
        for name in channels:
            moved = offset["XYZ".index(name[0])] + generator.uniform(-2, 2, frames)
            columns.append(moved if name.endswith("position") else generator.uniform(-400, 400, frames))
        lines.extend([f"{'JOINT' if depth else 'ROOT'} j {len(lines)}", "{", f"OFFSET {numbers(offset)}"])
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        for _ in range(generator.integers(1, 3) if depth < 4 else 0):
            write(depth + 1)
        lines.append("}" if depth < 4 else "End Site\n{\nOFFSET 0 1 0\n}\n}")

    write(0)
    lines += ["MOTION", f"Frames: {frames}", "Frame Time: 0.02", *map(numbers, np.transpose(columns))]
    with TemporaryDirectory() as folder:
        assert_same_joints(saved(Path(folder), text := "\n".join(lines)), bvh_positions(text))


@seeded
@given(generators, st.integers(1, 12), st.integers(1, 4))
def test_any_acclaim_tree_reads_as_plain_kinematics_has_it(generator, count, frames):
    bones = {}
    for n in range(count):
        parent, order = str(generator.choice(["root", *bones])), "".join(generator.permutation(list("XYZ")))
        span, axes = generator.uniform(-9, 9, 3), generator.uniform(-180, 180, 3)
        bones[f"b{n}"] = (parent, span, axes, order, some_of(generator, ["rx", "ry", "rz"]))
    asf, amc = asf_text(bones), amc_text(bones, frames, lambda size: generator.uniform(-400, 400, size))
    with TemporaryDirectory() as folder:
        saved(Path(folder), asf, "a.asf")
        assert_same_joints(saved(Path(folder), amc, "a.amc"), amc_positions(asf, amc))


def recording(body, postures):
    bare = handmade.bare()
    scene = replace(bare.scene, humans={"ann": Human("ann", body)})
    frames = [World(scene, n / 30, {"ann": Person(each)}, bare.things) for n, each in enumerate(postures)]
    return Recording(30.0, frames, [])


@settings(seeded, max_examples=15)
@given(generators, st.integers(150, 200))
def test_our_export_imports_as_it_was(generator, centimetres):
    """A person on flat feet, facing any way, moves the upper body between two random poses."""
    body = body_of(centimetres / 100)
    postures = held(20, body.offsets["pelvis"][2])
    postures[:, 5] = generator.uniform(-7, 7)
    for joint in (*SPINE, "head", *(name for side in SIDES for name in sided(side, ARM))):
        ends = generator.uniform(body.lower[SLOT[joint]], body.upper[SLOT[joint]], (2, 3))
        postures[:, SLOT[joint]] = np.linspace(*ends, 20)
    with TemporaryDirectory() as folder:
        imported = load(*write_bvh(recording(body, postures), Path(folder, "run.bvh")))
    assert imported.motion.stature == body.height
    # An import turns the file's +Z into our x, and an export writes our -y there.
    postures[:, 5] += np.pi / 2
    source, back = kinematics.forward(body, postures), joints_in(imported)
    np.testing.assert_allclose(back.positions[:, :22], source.positions[:, :22], atol=0.02)
    for joint in ("pelvis", "spine3", "head", "left_wrist", "right_wrist", "left_ankle"):
        assert np.degrees(rotations.angle_between(back.rotation(joint), source.rotation(joint))).max() < 3


ODD = ["0", "0", "-0", "9e8", "-9e8", "1e-300", "nan", "", "{", "}", "\n", "End Site", "LeftArm", "ü", "\0"]


def damaged(generator, text):
    words = re.split(r"(\s+)", text)
    numeric = [n for n, word in enumerate(words) if re.fullmatch(r"-?\d+\.\d+", word)]
    match generator.integers(4):
        case 0:
            words[generator.integers(len(words))] = generator.choice(ODD)
        case 1:
            start = generator.integers(len(numeric))
            for n in numeric[start : start + generator.choice([3, 30, 3000])]:
                words[n] = "0"
        case 2:
            for n in generator.choice(numeric, generator.choice([1, 10, 100])):
                words[n] = generator.choice(ODD[:6])
        case _:
            named = [n + 2 for n, word in enumerate(words) if word in ("JOINT", "name")] or numeric
            for first, second in generator.choice(named, (3, 2)):
                words[first], words[second] = words[second], words[first]
    return "".join(words)


def outcome(path):
    """Whether the clip is finite, or the refusal names a file."""
    try:
        motion = load(path).motion
    except InputError as error:
        return error.where.startswith(str(path.parent))
    return np.isfinite(motion.postures).all() and np.isfinite(measure(motion, body_of(motion.stature)).speed)


@settings(seeded, max_examples=100)
@given(generators, st.sampled_from(list(RIGS)), st.integers(1, 6), st.sampled_from([1, 30, 1000]))
def test_a_damaged_bvh_file_gives_a_finite_clip_or_a_refusal(generator, rig, frames, rate):
    text = bvh_text(RIGS[rig].but(rate=rate), BODY, walk()[:frames])
    with TemporaryDirectory() as folder:
        assert outcome(saved(Path(folder), damaged(generator, text)))


@settings(seeded, max_examples=100)
@given(generators, st.sampled_from(["a.asf", "a.amc"]))
def test_a_damaged_acclaim_pair_gives_a_finite_clip_or_a_refusal(generator, victim):
    with TemporaryDirectory() as folder:
        for name, text in (("a.asf", asf_text(person())), ("a.amc", amc_text(person(), 3))):
            path = saved(Path(folder), damaged(generator, text) if name == victim else text, name)
        assert outcome(path)
