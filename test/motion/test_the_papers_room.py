import numpy as np
import pytest
from playing import during, faults, pelvis_speed

import ahmss

WHO = "instructor"
CARRYING = {("maintain_arm", "cup"), ("follow_hand", "cup")}
WALKING = {("walk", "floor")}
# The rows of the paper's figure 5: which algorithms run, and for which objects.
FIGURE_5 = [
    {("clip", "door"), ("hinge", "door")} | WALKING,
    WALKING,
    {("keyframe", "tv"), ("ramp", "tv"), ("idle", "floor")},
    WALKING,
    WALKING | {("keyframe", "cup")},
    WALKING | CARRYING | {("grasp", "cup")},
    WALKING | CARRYING,
    CARRYING | {("keyframe", "cup"), ("hinge", "cup"), ("idle", "floor")},
    WALKING | CARRYING,
    WALKING | CARRYING | {("keyframe", "cup"), ("ramp", "cup")},
    WALKING | CARRYING,
    CARRYING | {("clip", "chair")},
]


def test_all_twelve_rows_happen_in_order(room):
    mixes = (
        {(each.algorithm, each.object) for each in frame.people[WHO].activities} for frame in room.frames
    )
    assert [row for row in FIGURE_5 if row not in mixes] == []  # `in` uses the frames up as it goes


def test_every_limit_holds():
    assert faults(ahmss.run("room")) == []


def test_the_walk_goes_on_through_the_grasp_and_the_drink(room):
    speed = pelvis_speed(room, WHO)
    assert speed[during(room, "pick_up", "grasp")].min() > 0.5
    assert speed[during(room, "drink")].min() > 0.3


def test_it_ends_in_good_time_seated_with_the_cup(room):
    last = room.frames[-1]
    assert last.time < 50
    assert last.people[WHO].support == "chair"
    assert last.people[WHO].hand_carrying("cup")
    assert last.pose("cup").position[2] > 0.55


def test_states_change_where_they_can_be_seen(room):
    assert room.values("door", "open")[[0, -1]] == pytest.approx([0, 1], abs=0.01)
    assert room.values("tv", "power")[[0, -1]] == pytest.approx([0, 1])
    level, flow = room.values("cup", "level"), room.values("tap", "flow")
    assert (level[0], level.max(), level[-1]) == pytest.approx((0, 1, 0))
    assert flow[1:][np.diff(level) > 0][:-1].min() > 0.9
    assert flow[-1] < 0.01


def test_the_door_turns_only_while_the_hand_is_on_it(room):
    held = np.array(
        [any(hold.object == "door" for hold in f.people[WHO].holds.values()) for f in room.frames]
    )
    moved = np.abs(np.diff(room.values("door", "open"))) > 0
    assert moved.any()
    assert not (moved & ~(held[1:] | held[:-1])).any()


def test_the_head_looks_at_what_the_hand_goes_for(room):
    joints, frame = room.joints(WHO), np.flatnonzero(during(room, "turn_on", "press"))[0]
    facing = joints.point("head", (1.0, 0.0, 0.0))[frame] - joints.point("head")[frame]
    toward = joints.point("right_index3")[frame] - joints.point("head")[frame]
    assert np.degrees(np.arccos(facing @ toward / np.linalg.norm(toward))) < 30


def test_the_rate_only_samples_the_motion(room):
    slow = ahmss.run("room", rate=10)
    shared = min(len(slow.frames), len(room.frames[::3]))
    assert slow.postures(WHO)[:shared] == pytest.approx(room.postures(WHO)[::3][:shared], abs=1e-6)
