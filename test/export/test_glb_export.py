import numpy as np
import pytest
from export import handmade, khronos
from export.readers import Glb
from scipy.spatial import KDTree

from ahmss_core.skeleton import ALL_JOINTS
from ahmss_export.glb import write_glb
from ahmss_export.mannequin import mannequin_of

PAIR = ("ann", "Zoë/2")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    (path,) = write_glb(handmade.exercise(PAIR), tmp_path_factory.mktemp("glb") / "pair.glb")
    return Glb(path)


def test_the_room_passes_the_khronos_validator(room, tmp_path):
    assert khronos.errors_and_warnings(*write_glb(room, tmp_path / "room.glb")) == []


@pytest.mark.parametrize(
    "make",
    [
        lambda: handmade.exercise(PAIR),
        lambda: handmade.still(handmade.exercise().frames[0]),
        lambda: handmade.still(handmade.bare()),
    ],
    ids=["two people", "one frame", "nothing at all"],
)
def test_unusual_runs_pass_the_khronos_validator(make, tmp_path):
    assert khronos.errors_and_warnings(*write_glb(make(), tmp_path / "run.glb")) == []


@pytest.mark.parametrize("human", PAIR)
def test_joints_are_where_the_recording_has_them(pair, human):
    found = np.stack([pair.point(pair.find(human, joint)) for joint in ALL_JOINTS], axis=1)
    np.testing.assert_allclose(found, handmade.exercise(PAIR).joints(human).positions, atol=1e-5)


@pytest.mark.parametrize("human", PAIR)
def test_skinning_gives_the_figure_that_pictures_show(pair, human):
    world = handmade.exercise(PAIR).frames[17]
    drawn = mannequin_of(world.scene.humans[human]).posed(world.people[human].posture)
    skinned = pair.vertices(pair.find(human), 17)
    assert KDTree(skinned).query(drawn.vertices[np.unique(drawn.triangles)])[0].max() < 1e-5


@pytest.mark.parametrize(("thing", "part"), [("cup", ""), ("tv", ""), ("door", "handle"), ("chair", "")])
def test_carried_mounted_hinged_and_still_things_keep_their_poses(pair, thing, part):
    offset = (0.1, 0.2, 0.3)
    expected = [world.pose(thing, part).apply(offset) for world in handmade.exercise(PAIR).frames]
    np.testing.assert_allclose(pair.point(pair.find(thing, part), offset), expected, atol=1e-5)


def test_water_is_hidden_and_then_runs_at_full_length(pair):
    water = pair.find("tap", "tap.water")
    (shape,) = (shape for shape in handmade.furnished().scene.things["tap"].shapes if shape.name == "water")
    assert np.ptp(pair.vertices(water, 0), axis=0).max() == 0
    assert np.ptp(pair.vertices(water, 30)[:, 2]) == pytest.approx(shape.size[2] / 2, abs=1e-5)
    assert np.ptp(pair.vertices(water, -1), axis=0) == pytest.approx(shape.size, abs=1e-5)


def test_every_track_has_a_key_at_every_frame_and_no_quaternion_flips(pair):
    for (_, path), keys in pair.tracks.items():
        assert len(keys) == len(handmade.exercise(PAIR).frames)
        assert path != "rotation" or np.sum(keys[1:] * keys[:-1], axis=1).min() > 0.9


@pytest.mark.parametrize("rate", [24.0, 30.0, 60.0])
def test_the_duration_is_the_same_at_any_rate(rate, tmp_path):
    times = Glb(*write_glb(handmade.exercise(rate=rate), tmp_path / "run.glb")).times
    assert (times[0], times[-1]) == pytest.approx((0.0, handmade.SECONDS))
