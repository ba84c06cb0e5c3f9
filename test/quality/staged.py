"""Recordings made without the engine, so that each starts clean and the right answers are known."""

from dataclasses import replace

import numpy as np

import ahmss
from ahmss_core.body import kinematics
from ahmss_core.geometry import hands
from ahmss_core.runs.recording import ActionRecord, PhaseRecord, Recording
from ahmss_core.scene.world import Hold, ThingState
from ahmss_core.skeleton import SLOT
from ahmss_core.spatial import Pose

RATE = 60
FRAMES = 61
SCENARIO = """
format: 1
humans:
  ann: {at: [0, 0]}
  bob: {at: [0, 3]}
objects:
  wall: {type: wall, from: [2, -1], to: [2, 1]}
  door: {type: door, at: [-3, 0]}
  table: {type: table, at: [0, -3]}
  cup: {type: cup, rests_on: table}
  chair: {type: chair, at: [5, 5], heading: 180}
"""
BLOCK = """
format: 1
state: {out: 1}
parts:
  rod: {joint: stretch, state: out}
shapes:
  rod: {part: rod, box: [0.5, 0.5, 2], at: [0, 0, 1]}
  fog: {box: [3, 3, 3], solid: no}
"""


def load(folder, text=SCENARIO):
    """Everyone stands in the zero posture."""
    path = folder / "staged.yaml"
    path.write_text(text)
    return ahmss.load(path, object_folders=[folder]).world


def play(change, actions=(), rate=RATE, frames=FRAMES):
    """`change` gives the world for a frame's number."""
    return Recording(rate, [replace(change(n), time=n / rate) for n in range(frames)], list(actions))


def glitch(world, spoiled, frame, actions=()):
    return play(lambda n: spoiled if n == frame else world, actions)


def did(action, thing, **phases):
    records = [PhaseRecord(name, *span) for name, span in phases.items()]
    return ActionRecord("ann", f"{action} {thing}", action, thing, status="done", phases=records)


def with_ann(world, **fields):
    return world.with_person("ann", replace(world.people["ann"], **fields))


def posed(world, by=(0, 0, 0), **degrees):
    """Ann, shifted, and with some joints set."""
    posture = world.people["ann"].posture.copy()
    posture[:3] += by
    for joint, angles in degrees.items():
        posture[SLOT[joint]] = np.radians(angles)
    return with_ann(world, posture=posture)


def body(world):
    return world.scene.humans["ann"].body


def joints(world):
    return kinematics.forward(body(world), world.people["ann"].posture)


def placed(world, thing, pose, **values):
    return world.with_thing(thing, ThingState(pose, world.things[thing].values | values))


def holding(world, thing="cup", grip="side", side="right", spin=0.0, alternative=0, off=None, carried=True):
    """The object is brought to Ann's hand, and then moved by `off` in the wrist's frame."""
    chosen = world.scene.things[thing].grips[grip][alternative]
    wrist = f"{side}_wrist"
    T_world_wrist = Pose(tuple(joints(world).point(wrist)), tuple(joints(world).rotation(wrist)))
    T_wrist_part = (off or Pose()) @ hands.wrist_on(body(world), chosen, side, spin).inverse()
    T_part_thing = world.pose(thing, chosen.part).inverse() @ world.pose(thing)
    world = placed(world, thing, T_world_wrist @ T_wrist_part @ T_part_thing)
    return with_ann(world, holds={side: Hold(thing, grip, T_wrist_part, carried)})


def carrying(world, **options):
    """With the forearm level, so that the cup is clear of the body."""
    return holding(posed(world, right_elbow=(0, -90, 0)), **options)


def figure(recording, name):
    return ahmss.check(recording)[name]


def caught(recording, name):
    """The frame and detail of a figure that must be past its limit."""
    report = ahmss.check(recording)
    assert not report[name].passed and not report.passed, report
    return report[name].frame, report[name].detail
