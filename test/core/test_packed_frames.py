"""Packed frames give back the worlds that went in."""

import numpy as np
import pytest

from ahmss_core.runs.packed_frames import PackedFrames
from ahmss_core.runs.recording import CHUNK_FRAMES, Recording


@pytest.fixture(scope="module")
def packed(room):
    assert len(room.frames) > CHUNK_FRAMES
    return Recording(room.rate, PackedFrames(room.frames), room.actions)


def as_data(world):
    people = {id: vars(each) | {"posture": each.posture.tolist()} for id, each in world.people.items()}
    return vars(world) | {"people": people}


def test_every_world_comes_back_whole(room, packed):
    assert list(map(as_data, packed.frames)) == list(map(as_data, room.frames))
    for picked in (slice(-2, None), slice(None, None, -97)):
        assert list(map(as_data, packed.frames[picked])) == list(map(as_data, room.frames[picked]))


def test_tracks_are_those_of_the_worlds_in_any_slice(room, packed):
    for frames in (slice(None), slice(301, 900, 7)):
        worlds = room.frames[frames]
        for id, thing in room.scene.things.items():
            for part in ("", *thing.parts):
                wanted = [np.concatenate(world.pose(id, part)) for world in worlds]
                assert np.array_equal(np.hstack(packed.poses(id, part, frames)), wanted)
            for state in thing.states:
                assert packed.values(id, state, frames).tolist() == [
                    w.things[id].values[state] for w in worlds
                ]


def test_a_thing_moves_with_what_bears_it(room):
    first = room.frames[0]
    table = first.things["cup"].parent
    moved = first.with_pose(table, first.pose(table)._replace(position=(9.0, 9.0, 0.0)))
    positions, _ = Recording(1.0, [first, moved], []).poses("cup")
    assert positions.tolist() == [list(first.pose("cup").position), list(moved.pose("cup").position)]
    assert positions[0, 0] != positions[1, 0]


@pytest.mark.parametrize("every", [1, 2, 3])
def test_chunks_pick_each_wanted_frame_once(packed, every):
    frames = range(len(packed.frames))
    assert [frame for chunk in packed.chunks(every) for frame in frames[chunk]] == list(frames[::every])
