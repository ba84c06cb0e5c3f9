from dataclasses import replace

import numpy as np
import pytest
from export import handmade

from ahmss_core.scene.model import Scene, Shape, Thing
from ahmss_core.scene.world import ThingState, World
from ahmss_core.spatial import Pose
from ahmss_viz.pictures import Camera, render
from ahmss_viz.rendering.raster import NOTHING, rasterize

SIZE = 160, 120
RED, BLUE = (1.0, 0.0, 0.0, 1.0), (0.0, 0.0, 1.0, 1.0)
LEVEL = Camera((0.0, 0.0, 0.5), azimuth=0.0, elevation=0.0, distance=4.0, field_of_view=90.0)


def boxes(*shapes):
    return World(Scene({"it": Thing("it", "boxes", shapes)}, {}), 0.0, {}, {"it": ThingState(Pose())})


def box(at, size, color, **flags):
    return Shape("box", "box", "", Pose(at), size, color, **flags)


def pixels(world, camera):
    return np.asarray(render(world, camera, SIZE)).astype(int)


def test_a_box_appears_where_perspective_puts_it():
    picture = pixels(boxes(box((-0.05, 1.0, 0.7), (0.1, 0.8, 0.8), RED)), LEVEL)
    rows, columns = np.nonzero(picture[..., 0] > picture[..., 1] + 100)
    # At 4 m and 90 degrees a metre is 15 pixels, and +y is to the right.
    assert (columns.min(), columns.max() + 1, rows.min(), rows.max() + 1) == (89, 101, 51, 63)


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_shape_hides_the_further(order):
    shapes = [box((0, 0, 0.5), (0.1, 1, 1), RED), box((1, 0, 0.5), (0.1, 1, 1), BLUE)][::order]
    red, _, blue = pixels(boxes(*shapes), LEVEL)[60, 80]
    assert red < 50 and blue > 180


def test_a_clear_shape_mixes_with_a_glowing_one_behind_it():
    behind = box((0, 0, 0.5), (0.1, 1, 1), RED, glows=True)
    assert pixels(boxes(behind), LEVEL)[60, 80, 0] == 255
    red, green, blue = pixels(boxes(behind, box((1, 0, 0.5), (0.1, 1, 1), (0, 0, 1, 0.5))), LEVEL)[60, 80]
    assert 170 < red < 210 and green < 50 and 140 < blue < 210


def test_the_floor_hides_what_has_sunk_into_it():
    picture = pixels(boxes(box((0, 0, -0.3), (1, 1, 0.5), BLUE)), Camera((0, 0, 0), elevation=40))
    assert (picture[..., 2] - picture[..., 0]).max() < 20


def test_the_floor_is_darker_under_a_low_thing_than_under_a_high_one():
    def under(height):
        return pixels(boxes(box((0, 0, height), (0.2, 0.2, 0.02), RED)), Camera((0, 0, 0), 0, 45, 1.5))[
            60, 80, 1
        ]

    assert under(0.15) + 10 < under(0.9)


def test_a_triangle_that_reaches_behind_the_eye_fills_only_its_own_part():
    ground = np.array([(0.0, 50.0, 0.0), (-50.0, -50.0, 0.0), (50.0, -50.0, 0.0)])
    points = (ground - LEVEL.eye) @ LEVEL.projection(SIZE).T
    triangle, nearness = rasterize(points, np.ones(3), np.array([[0, 1, 2]]), SIZE)
    assert (triangle[:60] == NOTHING).all() and (triangle[65:] == 0).all()
    assert nearness[89, 80] == pytest.approx(29.5 / 60 / 0.5)


def test_a_wall_is_lowered_only_when_it_hides_the_target():
    wall = boxes(box((0, 0, 1.25), (0.1, 4, 2.5), RED))
    for x, wall_shows in [(1.0, True), (-1.0, False)]:
        red, green, _ = pixels(wall, replace(LEVEL, target=(x, 0.0, 1.0)))[55, 80]
        assert (red > green + 100) == wall_shows


def test_switching_the_television_on_lights_its_screen():
    room = handmade.furnished()
    camera = Camera(room.pose("tv", "picture").position, azimuth=90, elevation=5, distance=1.5)
    assert pixels(room, camera)[50, 80].max() < 60
    assert pixels(room.with_values({"tv.power": 1.0}), camera)[50, 80].max() > 230
