from dataclasses import replace
from math import cos, radians, sin

import numpy as np
import pytest
from playing import WHO, faults, play, table
from room_generator import generate

import ahmss
from ahmss_core.skeleton import mirrored


@pytest.mark.parametrize("seed", range(1, 7))
def test_the_papers_script_meets_every_limit_in_a_generated_room(tmp_path, seed):
    (tmp_path / "room.yaml").write_text(generate(seed))
    assert faults(ahmss.run(tmp_path / "room.yaml")) == []


def cup_and_chair(folder, turn=0.0, flip=1):
    def at(x, y):
        c, s = cos(radians(turn)), sin(radians(turn))
        return [c * x - s * y * flip, s * x + c * y * flip]

    objects = {
        "desk": table(at(2, 0.3), heading=turn),
        "cup": {"type": "cup", "rests_on": "desk", "at": at(1.75, 0.1)},
        "chair": {"type": "chair", "at": at(0.3, 2.2), "heading": turn - 70 * flip},
    }
    script = [f"pick_up cup hand={'right' if flip > 0 else 'left'}", "sit chair"]
    folder.mkdir()
    return play(folder, script, objects, rate=30, at=at(0, -0.2), heading=turn + 10 * flip)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return cup_and_chair(tmp_path_factory.mktemp("plain") / "room")


@pytest.mark.parametrize("turn", [33, 137, 250])
def test_a_turned_room_gives_the_same_motion_turned(tmp_path, plain, turn):
    turned = cup_and_chair(tmp_path / "room", turn=turn).joints(WHO).positions
    c, s = cos(radians(turn)), sin(radians(turn))
    assert turned @ np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]) == pytest.approx(
        plain.joints(WHO).positions, abs=0.005
    )


def test_a_mirrored_room_gives_the_same_motion_mirrored(tmp_path, plain):
    flipped = mirrored(cup_and_chair(tmp_path / "room", flip=-1).postures(WHO))
    moving = plain.times < plain.actions[-1].end  # idle habits are the person's own, and not mirrored
    assert flipped[moving] == pytest.approx(plain.postures(WHO)[moving], abs=0.03)


def test_a_resting_persons_collision_shape_is_where_their_body_is(plain):
    """The check finds the seated body in a box that is put on the seat afterwards."""
    last = plain.frames[-1]
    x, y, z = last.people[WHO].posture[:3].tolist()
    desk = last.things["desk"]
    moved = last.with_thing("desk", replace(desk, pose=desk.pose._replace(position=(x, y, z - 0.6))))
    still = [replace(moved, time=frame / 30) for frame in range(3)]
    assert not ahmss.check(replace(plain, frames=still, actions=[]))["body_into_object"].passed
