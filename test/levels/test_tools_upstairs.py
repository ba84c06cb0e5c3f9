"""What shows, senses or edits a world knows its storeys."""

import json
from functools import partial

import made_stairs
import numpy as np
import pytest
from scenes import refusal, scene, write

import ahmss
from ahmss import reach
from ahmss.quality.trials import check_type
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.spatial import Place
from ahmss_export.occupancy import grid_of
from ahmss_viz.browser.pieces import pieces_in
from ahmss_viz.pictures import Camera, render
from ahmss_viz.rendering.storeys import Storeys
from ahmss_viz.shots.following import following_cameras
from ahmss_viz.studio.picking import pick
from ahmss_viz.studio.sources.new_entries import new_entry
from ahmss_viz.studio.sources.placing import dragged
from ahmss_viz.studio.sources.project import Project

UP = 2.8
DECK = {
    "flight": {"type": "stairs", "at": [-0.24, 0], "steps": 16},
    "deck": {"type": "platform", "at": [4.5, 0], "size": [5, 5, UP]},
}
FURNISHED = DECK | {
    "table": {"type": "table", "at": [5.5, 1.2, UP]},
    "cup": {"type": "cup", "rests_on": "table", "at": [5.2, 1.1]},
    "low": {"type": "table", "at": [5.5, -1.5]},
}
DOWN = np.array([0.0, 0.0, -1.0])


@pytest.fixture
def both(tmp_path):
    return scene(tmp_path, FURNISHED, ann={"at": [4, -1]}, bob={"at": [4.7, 1.2, UP]})


def house(folder, *at):
    made_stairs.house().export(folder / "house.stl")
    types = {"house": {"shapes": {"all": {"mesh": "house.stl", "color": "#c0c0c0"}}}}
    content = {"format": 1, "types": types, "objects": {"house": {"type": "house", "at": [0, 0]}}}
    return ahmss.start(
        write(folder / "house.yaml", json.dumps(content | {"humans": {"ann": {"at": at}}}))
    ).world


def is_seen(world, human, footing=None):
    """Whether a person makes any difference to a picture from above, at its middle."""
    x, y, z = world.people[human].posture[:3]
    camera, absent = (
        Camera((x, y, z + 0.3), -60, 55, 7, footing=footing),
        world.people[human].shifted((50, 0)),
    )
    shown, empty = (
        np.asarray(render(each, camera, (40, 40)), int) for each in (world, world.with_person(human, absent))
    )
    return np.abs(shown - empty)[18:22, 18:22].max() > 40


def test_a_camera_that_is_aimed_at_someone_on_the_top_treads_shows_them(tmp_path):
    world = ahmss.start(scene(tmp_path, DECK, ann={"at": [3, 0, UP]})).world
    assert is_seen(world.with_person("ann", world.people["ann"].shifted((-1.45, 0))), "ann")


def test_a_picture_cuts_away_the_storeys_above_the_one_in_view(both, tmp_path):
    world = ahmss.start(both).world
    assert is_seen(world, "ann") and is_seen(world, "bob")
    assert not is_seen(world, "ann", footing=UP) and not is_seen(world, "bob", footing=0)
    assert is_seen(house(tmp_path, 3, 2), "ann") and is_seen(house(tmp_path, 3, 2, 2.66), "ann")


def test_a_run_upstairs_is_filmed_there_and_has_its_foot_contacts(tmp_path):
    run = ahmss.run(
        scene(tmp_path, DECK, ann={"at": [-5, 5]}, bob={"at": [3, 1, UP], "script": ["walk to=5,1,2.8"]}),
        rate=10,
    )
    assert following_cameras(run, (160, 90))[-1].target == pytest.approx((5, 1, UP + 0.9), abs=0.2)
    contacts = np.load(run.save(tmp_path / "run.npz")[0])["foot_contacts"][:, 1]
    assert contacts[-1].all() and contacts.any(axis=(1, 2)).all() and not contacts.any(axis=2).all()


def test_a_mesh_house_has_pieces_for_each_storey_and_its_stairs_are_no_glass(tmp_path):
    world = house(tmp_path, 3, 2)
    storeys = Storeys.of(world)
    solid = {
        each.storey: each for each in pieces_in(world, world.scene.things["house"], storeys) if not each.clear
    }
    assert list(solid) == pytest.approx([0, 2.66])  # the roof is no storey
    assert storeys.shown_for(world, "ann") == 0
    assert pick(world, np.array([2.1, 0.0, 9.0]), DOWN).point[2] == pytest.approx(9 * 0.19)
    assert [pick(world, np.array([4.0, 3.0, 9.0]), DOWN, each)[:2] for each in (0, 3)] == [
        ("floor", pytest.approx((4, 3, height))) for height in (0, 2.66)
    ]


def test_the_studio_places_and_moves_on_the_storey_that_is_meant(both):
    project = Project(Draft.read(both), ahmss.load, partial(ahmss.start, rate=5))
    hit = pick(project.layout, np.array([3.0, 2.0, 9.0]), DOWN)
    project.add("stool", {"type": "stool"} | new_entry(project, project.types.named("stool"), [hit]))
    assert project.layout.pose("stool").position == pytest.approx((3, 2, UP))
    for id, spot in (("stool", (3.5, -1)), ("bob", (3, 0)), ("table", (4.5, 1.5)), ("cup", (5.5, -1.5))):
        project.change(id, dragged(project, id, Place(*spot, 0)))
    world = project.layout
    assert [world.pose(id).position[2] for id in ("stool", "table", "cup")] == pytest.approx([UP] * 3)
    assert world.people["bob"].posture[2] > UP
    project.change("stool", dragged(project, "stool", Place(9, 0, 0)))
    assert project.layout.pose("stool").position == pytest.approx((9, 0, 0))


def test_each_floor_has_its_own_map(both, tmp_path):
    def occupied(world, level, *spots):
        cells, size, origin = grid_of(world, 0.05, 0.5, level)
        return [bool(cells[int((y - origin.y) / size), int((x - origin.x) / size)]) for x, y in spots]

    world, beyond_edge, open_floor = ahmss.start(both).world, (7.05, 0), (3, 0)
    assert occupied(world, 0, beyond_edge, open_floor, (-2.4, 0)) == [False, False, True]
    assert occupied(world, UP, beyond_edge, open_floor) == [True, False]
    assert occupied(house(tmp_path, 3, 2), 2.66, (2, 0), (2, 2), (2, 4.6)) == [True, False, True]
    with pytest.raises(ahmss.InputError, match=r"no floor at a height of 1.5 m. The floors are at: 0, 2.8"):
        grid_of(world, 0.05, 0.5, 1.5)


def with_robot(folder, *through):
    robot = {"type": "robot", "at": [3, 1.2, UP], "path": {"through": through}}
    wall = {"type": "wall", "from": [4, 1.8], "to": [4, 2.4], "base": UP}
    lidar = {"type": "lidar", "attached_to": "robot", "offset": [0, 0, 0.6]}
    return scene(
        folder,
        FURNISHED | {"robot": robot, "lidar": lidar, "wall": wall},
        ann={"at": [4, -1]},
        bob={"at": [3, -1.5, UP]},
    )


def test_a_robot_upstairs_keeps_to_its_floor_and_scans_only_that(tmp_path):
    assert "goes over the edge of its floor at [3, 2.3" in str(refusal(with_robot(tmp_path, [3, 4])))
    assert "goes through wall" in str(refusal(with_robot(tmp_path, [4, 2])))
    world = ahmss.run(with_robot(tmp_path, [3.4, 1.2]), rate=2).frames[-1]
    assert world.pose("robot").position == pytest.approx((3.4, 1.2, UP))
    points = ahmss.robots.scan(world, "lidar").points[:, :2]
    to_bob, to_ann = (np.linalg.norm(points - spot, axis=1).min() for spot in ((3, -1.5), (4, -1)))
    assert to_bob < 0.2 and to_ann > 0.5


def test_a_lidar_sees_the_side_of_a_slope(tmp_path):
    eye = {"type": "lidar", "attached_to": "floor", "offset": [1, -2, 0.1], "rpy": [0, 0, 90]}
    world = ahmss.load(scene(tmp_path, {"ramp": {"type": "slope", "at": [0, 0]}, "eye": eye})).world
    found = ahmss.robots.scan(world, "eye")
    assert found.ranges[np.abs(found.angles).argmin()] == pytest.approx(1.4, abs=0.01)


def test_reach_is_answered_on_the_floor_of_the_person_or_of_the_target(both):
    world = ahmss.start(both).world
    ask = partial(reach.ask, world, "cup", table=reach.TableSpec(inches=4))
    assert ask(human="bob").reachable
    assert not ask(human="ann").reachable
    answer = ask(human="ann", place=(4.7, 1.0))
    assert answer.reachable and answer.point[2] > UP and answer.world.people["ann"].posture[2] > UP


def test_stairs_that_lead_nowhere_are_named_when_they_are_needed(tmp_path):
    objects = DECK | {"flight": {"type": "stairs", "at": [-0.24, 0], "steps": 12}}
    (walk,) = ahmss.run(scene(tmp_path, objects, ann={"at": [-3, 0], "script": ["walk to=4,0,2.8"]})).actions
    assert "The steps of flight lead nowhere: they end at 1.16,0, 2.1 m up" in walk.reason


def test_a_flight_is_checked_by_going_up_and_down_it():
    (trial,) = check_type("slope", sides=["back"]).trials
    assert trial.report.passed and "walk to=2.5,0,0.25" in trial.scenario
