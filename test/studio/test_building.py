"""What clicks and drags make of walls, mounts, shelves, flights, traits and worlds."""

from functools import partial
from math import pi

import numpy as np
import pytest
from scenes import write

import ahmss
from ahmss import studio
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.geometry.levels import levels_of
from ahmss_core.runs.live import Live
from ahmss_core.spatial import Place, heading_of
from ahmss_viz.studio.forms.entry_form import entry_form
from ahmss_viz.studio.picking import pick
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.new_entries import new_entry
from ahmss_viz.studio.sources.placing import dragged, in_place_of_old, with_ends_at
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.traits import set_trait, traits_of
from ahmss_viz.studio.sources.worlds import with_world

WALLS = """
  east: {type: wall, from: [3, -2], to: [3, 2]}
  north: {type: wall, from: [3, 2], to: [-1.03, 2]}
  door: {type: door, at: [3, 1]}
  bell: {type: button, attached_to: east, offset: [-0.05, 0, 1.2], rpy: [0, 0, 180]}
"""


def project_of(folder, objects, more=""):
    draft = Draft(folder / "room.yaml", f"format: 1\n{more}objects:{objects}")
    return Project(draft, ahmss.load, partial(ahmss.start, rate=5))


def click(source, point, toward=(0.0, 0.0, -1.0)):
    direction = np.array(toward) / np.linalg.norm(toward)
    return pick(source.layout, point - 9 * direction, direction)


def add(source, kind, *hits):
    source.add("new", {"type": kind} | new_entry(source, source.types.named(kind), hits))
    return place(source, "new")


def place(source, id):
    position, rotation = source.layout.pose(id)
    return pytest.approx((*position, round(np.degrees(heading_of(rotation)), 3) % 360), abs=2e-3)


@pytest.mark.parametrize(
    ("changes", "door", "bell"),
    [
        ({"from": [4, -2], "to": [4, 2]}, (4, 1, 0, 0), (3.95, 0, 1.2, 180)),
        ({"from": [5, 0], "to": [1, 0]}, (2, 0, 0, 90), (3, -0.05, 1.2, 270)),
        ({"from": [3, -5]}, (3, 1, 0, 0), (2.95, 0, 1.2, 180)),
        ({"to": [7, -2]}, (6, -2, 0, 270), (5, -1.95, 1.2, 90)),
        ({"to": [3, 1]}, (3, 0.52, 0, 0), (2.95, 0, 1.2, 180)),
        ({"thickness": 0.2}, (3, 1, 0, 0), (2.9, 0, 1.2, 180)),
    ],
)
def test_a_changed_wall_takes_its_door_and_its_button_along(tmp_path, changes, door, bell):
    project = project_of(tmp_path, WALLS)
    project.change("east", changes)
    assert (door, bell) == (place(project, "door"), place(project, "bell"))
    assert len(project.layout.scene.things["east"].shapes) == 3


def test_a_wall_is_not_made_too_short_for_its_door(tmp_path):
    with pytest.raises(ahmss.InputError, match="too short for door"):
        project_of(tmp_path, WALLS).change("east", {"to": [3, -1.5]})


def test_ends_snap_to_a_corner_before_a_line_and_not_to_their_own_wall(tmp_path):
    project = project_of(tmp_path, WALLS)
    live = LiveSource(Live(ahmss.start(project.draft, rate=5)), project.types)
    for source in (project, live):
        hits = [click(source, spot) for spot in ((-0.92, 1.93, 0), (2.87, -0.52, 0))]
        assert new_entry(source, source.types.named("wall"), hits) == {"from": [-1.03, 2], "to": [3, -0.5]}
    assert dragged(project, "east", Place(3.1, 0.05, 0)) == {}
    assert dragged(project, "east", Place(-1.1, -0.1, 0)) == {"from": [-1.03, "-2"], "to": [-1.03, "2"]}
    assert with_ends_at(project, "east", {"to": [1, 1.9]}) == {"to": [1, "2"]}
    assert with_ends_at(project, "east", {"from": [3, -2.1]}) == {"from": ["3", -2.1]}


@pytest.mark.parametrize("kind", ["socket", "camera"])
def test_the_far_wall_is_mounted_on_through_the_near_one(tmp_path, kind):
    project = project_of(tmp_path, WALLS + "  west: {type: wall, from: [1, -2], to: [1, 2]}\n")
    back = 0.031 * (kind == "camera")
    assert add(project, kind, click(project, (2.95, -1, 1), (1, 0, -0.5))) == (2.95 - back, -1, 1, 180)
    assert project.entry("new")["attached_to"] == "east"


def test_a_mount_needs_a_face_and_goes_with_the_part_that_has_it(tmp_path):
    project = project_of(tmp_path, WALLS)
    with pytest.raises(ahmss.InputError, match="upright face"):
        add(project, "button", click(project, (0, 0, 0)))
    add(project, "button", click(project, (3.02, 1, 1.5), (1, 0, 0)))
    project.change("door", {"state.open": 1})
    assert project.entry("new")["attached_to"] == "door.leaf"
    assert abs(heading_of(project.layout.pose("new").rotation)) == pytest.approx(pi / 2)


def test_a_camera_rides_on_the_top_that_is_clicked_through_glass_and_nothing_goes_on_itself(tmp_path):
    project = project_of(tmp_path, WALLS + "  tug: {type: robot, at: [2, -1], heading: 90}\n")
    deck = click(project, (2, -0.8, 0.3), (-1, 0, -0.7))
    assert deck.face.id == "east" and add(project, "camera", deck) == (2, -0.8, 0.33, 90)
    assert project.entry("new")["attached_to"] == "tug"
    for id, hit in (("tug", deck), ("bell", click(project, (2.95, 0, 1.2), (1, 0, 0)))):
        with pytest.raises(ahmss.InputError, match=f"{id} cannot be put on itself"):
            new_entry(project, project.type_of(id), [hit], id)


def test_a_cupboard_hangs_no_lower_than_its_type_says_and_its_cup_goes_along(tmp_path):
    project = project_of(tmp_path, WALLS)
    assert add(project, "wall_cupboard", click(project, (2.95, -1, 1), (1, 0, 0))) == (2.79, -1, 0, 180)
    project.add("cup", {"type": "cup", "rests_on": "new", "at": [2.8, -1]})
    project.change("east", {"from": [4, -2], "to": [4, 2]})
    assert project.layout.pose("cup").position[:2] == pytest.approx((3.8, -1))
    entry = new_entry(project, project.type_of("new"), [click(project, (1, 1.95, 1), (0, 1, 0))], "new")
    project.change("new", in_place_of_old(project, "new", entry))
    assert project.layout.pose("cup").position[:2] == pytest.approx((1, 1.8))


def test_a_click_on_a_boards_edge_or_on_the_roof_means_the_level_there_or_below(tmp_path):
    project = project_of(tmp_path, "\n  shelf: {type: shelf, at: [0, 0]}\n  tv: {type: tv, at: [2, 2]}\n")
    hits = [click(project, (0.22, 0, z), (-1, 0, 0)) for z in (0.28, 0.75, 1.38)] + [
        click(project, (0, 0, 2))
    ]
    levels = [new_entry(project, project.types.named("cup"), [hit])["rests_on"] for hit in hits]
    assert levels == ["shelf.lower", "shelf", "shelf.upper", "shelf.upper"]
    with pytest.raises(ahmss.InputError, match="until it has the trait `surface`"):
        add(project, "cup", click(project, (2.04, 2, 1)))


@pytest.mark.parametrize(
    ("kind", "spot"), [("stairs", (1.8, 0.3, 3)), ("ladder", (3, 0, 0)), ("slope", (0, 3, 0))]
)
def test_a_flight_is_fitted_to_the_nearest_edge_of_an_upper_floor(tmp_path, kind, spot):
    project = project_of(tmp_path, "\n  deck: {type: platform, at: [0, 0], size: [4, 4, 3], heading: 20}\n")
    add(project, kind, click(project, spot))
    (flight,) = levels_of(project.layout).flights
    assert (flight.kind, flight.lower.height, flight.upper.height) == (kind, 0, pytest.approx(3))


def test_a_running_engine_takes_states_and_mounts_and_says_that_walls_stay(tmp_path):
    project = project_of(tmp_path, WALLS + "  dial: {type: gauge, at: [0, 0], links: {reading: door.open}}\n")
    live = LiveSource(Live(ahmss.start(project.draft, rate=5)), project.types)
    entry_form(live, [], "door").apply({"state.open": "0.5"})
    assert live.layout.value("door.open") == live.layout.value("dial.reading") == 0.5
    entry = new_entry(live, live.type_of("bell"), [click(live, (1, 1.95, 1), (0, 1, 0))], "bell")
    live.change("bell", in_place_of_old(live, "bell", entry))
    assert place(live, "bell") == (1, 1.95, 1, 270)
    for id, changes, cause in (
        ("dial", {"state.reading": 1}, "follows door.open"),
        ("door", {"state.opn": 1}, "Did you mean 'open'"),
        ("door", {"state.open": 2}, "1"),
        ("east", dragged(live, "east", Place(5, 0, 0)), "Delete it, and add it again"),
    ):
        with pytest.raises(ahmss.InputError, match=cause):
            live.change(id, changes)


def test_a_trait_comes_and_goes_beside_one_that_has_options(tmp_path):
    project = project_of(tmp_path, "\n  table: {type: table, at: [0, 0], traits: {switch: {state: lit}}}\n")
    before = project.draft
    set_trait(project, "table", "writable", wanted=True)
    assert traits_of(project.type_of("table")) == ["surface", "switch", "writable"]
    set_trait(project, "table", "writable", wanted=False)
    assert project.draft == before


def test_a_mesh_or_a_map_starts_a_scenario_that_is_saved_under_a_free_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.pgm").write_bytes(b"P5 2 2 255\n" + bytes([0, 254, 254, 254]))
    keys = "resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2"
    files = {
        "lab.yaml": f"{{image: lab.pgm, {keys}}}",
        "lab.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    }
    for (name, text), saved, id in zip(
        files.items(), ("lab_2.yaml", "lab_3.yaml"), ("map", "room"), strict=True
    ):
        (tmp_path / name).write_text(text)
        draft, saver = studio._opened(name)
        with pytest.raises(ahmss.InputError, match="already"):
            saver.save(draft, "lab.yaml")
        assert saver.save(draft, saver.name).name == saved
        assert ahmss.load(saved).world.scene.things[id].shapes
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "give the path"),
        ("no.world", "no file"),
        (".", "is a folder"),
        ("a.yaml", "not a Gazebo"),
        ("\0", "no file"),
    ],
)
def test_what_is_no_world_is_refused(tmp_path, name, cause):
    draft = Draft.read(write(tmp_path / "a.yaml", "format: 1"))
    with pytest.raises(ahmss.InputError, match=cause):
        with_world(draft, tmp_path, name)
