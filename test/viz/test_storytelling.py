"""The film strip and the movies."""

import sys
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pytest
from export import handmade
from PIL import Image
from scenes import write

import ahmss
from ahmss_core.errors import InputError
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.model import Scene, Shape, Thing
from ahmss_core.scene.world import ThingState
from ahmss_core.spatial import Pose, about_z
from ahmss_viz import film_strip
from ahmss_viz.captions import captions
from ahmss_viz.movie import write_animation, write_movie
from ahmss_viz.rendering.occlusion import wall_in_the_way
from ahmss_viz.shots.following import following_cameras
from ahmss_viz.shots.framing import ShotSubject
from ahmss_viz.shots.moments import pick_moments

SMALL = 128, 96


def panels(path):
    """The panels that are not blank."""
    picture, (width, height) = np.asarray(Image.open(path)), film_strip.PANEL
    tops = range(film_strip.GAP, len(picture), height + film_strip.CAPTION + film_strip.GAP // 2)
    lefts = range(film_strip.GAP, picture.shape[1], width + film_strip.GAP)
    cells = (picture[top : top + height, left : left + width] for top in tops for left in lefts)
    return {cell.tobytes() for cell in cells if cell.min() < 240}


def test_the_rooms_moments_show_every_action_and_its_effect(room):
    moments = pick_moments(room, 16)
    assert all(any(moment.action is action for moment in moments) for action in room.actions)
    shown = [room.frames[moment.frame].things for moment in moments]
    assert any(0.2 < things["door"].values["open"] < 0.99 for things in shown)
    assert any(things["tap"].values["flow"] > 0.9 and things["cup"].values["level"] > 0.2 for things in shown)


def test_the_rooms_strip_has_twelve_to_sixteen_different_panels(room, tmp_path):
    assert 12 <= len(panels(*film_strip.write_film_strip(room, tmp_path / "room.png"))) <= 16


def test_a_failure_is_shown_and_what_was_skipped_is_not():
    failed = ActionRecord("ann", "sit chair", "sit", "chair", None, 1.0, 1.0, "failed", reason="it is taken")
    recording = replace(handmade.exercise(), actions=[failed, replace(failed, status="skipped")])
    _, first, *others = pick_moments(recording, 16)
    assert (first.frame, first.action) == (30, failed)
    assert all(moment.action is failed for moment in others)


@pytest.mark.parametrize("make", [handmade.bare, lambda: handmade.exercise(("ann", "Zoë")).frames[0]])
def test_a_single_frame_makes_a_single_panel(make, tmp_path):
    assert len(panels(*film_strip.write_film_strip(handmade.still(make()), tmp_path / "one.png"))) == 1


@pytest.mark.parametrize("side", [1, -1])
def test_the_camera_looks_from_the_side_that_is_clear_and_takes_in_the_whole_person(side):
    world = handmade.with_people(handmade.bare(), ann=handmade.standing(handmade.body()))
    screen = Thing(
        "screen", "screen", (Shape("s", "box", "", Pose((0, 0, 0.6)), (0.1, 3, 1.2), (0, 0, 0, 1)),)
    )
    world = replace(world, scene=Scene(world.scene.things | {"screen": screen}, world.scene.humans))
    world = world.with_thing("screen", ThingState(Pose((0.0, 0.6 * side, 0.0), about_z(np.pi / 2))))
    camera = ShotSubject(world, "ann").camera(SMALL)
    assert camera.eye[0] > 0 and camera.eye[1] * side < 0
    _, rows, depths = camera.projection(SMALL) @ (np.array([(0, 0, 1.72), (0, 0, 0)]) - camera.eye).T
    assert 0 < rows[0] / depths[0] < 15 and 80 < rows[1] / depths[1] < SMALL[1]


def test_the_camera_keeps_before_a_wall_that_has_something_mounted_on_it(tmp_path):
    path = write(
        tmp_path / "lever.yaml",
        """
        format: 1
        humans: {ann: {at: [0.7, 0], heading: 180}}
        objects:
          wall: {type: wall, from: [0, -2], to: [0, 2]}
          lever: {type: lever, attached_to: wall, offset: [0.05, 1, 1.3]}
        """,
    )
    world = ahmss.load(path).world
    camera = ShotSubject(world, "ann").camera(SMALL)
    assert wall_in_the_way(world.scene.things["wall"], world.pose("wall"), camera) == 0


def test_the_camera_follows_smoothly_through_the_room(room):
    cameras = following_cameras(room, SMALL)
    lag = np.array([camera.target[:2] for camera in cameras]) - room.postures("instructor")[:, :2]
    assert np.linalg.norm(lag, axis=1).max() < 0.6
    assert np.abs(np.diff([camera.azimuth for camera in cameras])).max() * room.rate < 60


def test_a_movie_plays_for_as_long_as_the_run(tmp_path):
    (path,) = write_movie(handmade.exercise(), tmp_path / "run.mp4", size=SMALL, rate=5)
    about, *frames = imageio_ffmpeg.read_frames(str(path))
    assert (about["size"], about["fps"], len(set(frames))) == (SMALL, 5, 11)


def test_a_movie_without_ffmpeg_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match="-m pip install imageio-ffmpeg"):
        write_movie(handmade.exercise(), tmp_path / "run.mp4")


def test_an_animation_fits_its_budget_or_leaves_the_older_one(tmp_path):
    (path,) = write_animation(handmade.exercise(), tmp_path / "run.webp", size=SMALL, rate=2)
    best = path.stat().st_size
    write_animation(handmade.exercise(), path, size=SMALL, rate=2, most_bytes=best - 1)
    with pytest.raises(InputError, match="does not fit in 100 bytes"):
        write_animation(handmade.exercise(), path, size=SMALL, rate=2, most_bytes=100)
    with Image.open(path) as animation:
        assert animation.n_frames == 5 and path.stat().st_size < best


def test_a_steps_label_replaces_its_command_in_every_caption_on_one_line(tmp_path):
    def shown(command, label=""):
        record = ActionRecord("ann", command, "wait", "floor", None, 0.0, 9.0, "done", label=label)
        recording = replace(handmade.still(handmade.exercise().frames[0]), actions=[record])
        [strip] = film_strip.write_film_strip(recording, tmp_path / "strip.png")
        [movie] = write_animation(recording, tmp_path / "movie.webp", size=(160, 100))
        return captions([record], 1.0), strip.read_bytes(), movie.read_bytes()

    labelled = shown("wait seconds=9", label="Rest\nawhile\n")
    assert labelled == shown("Rest awhile")
    assert all(one != other for one, other in zip(labelled, shown("wait seconds=9"), strict=True))
