import numpy as np
import pytest
from playwright.sync_api import expect
from scenes import write
from visitor import Visitor, studio

import ahmss
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.spatial import rotate
from ahmss_viz.browser.views import overview

ROOM = """
    format: 1
    objects:
      north: {type: wall, from: [-2, 2], to: [2.03, 2]}
      shelf: {type: shelf, at: [-1.5, -1], heading: 270}
"""
YARD = """
    format: 1
    humans: {ann: {at: [-6, -1]}}
    objects: {bin: {type: bin, at: [3, 3]}}
"""


def camera_for(scenario):
    return overview([ahmss.start(scenario).world])


def world_file(path, **models):
    """Write a Gazebo world of boxes, each given by its middle and its size."""
    link = '<link name="all"><collision name="box">{0}</collision><visual name="box">{0}</visual></link>'
    box = "<geometry><box><size>{}</size></box></geometry>"
    text = "".join(
        f'<model name="{name}"><pose>{middle} 0 0 0</pose>{link.format(box.format(size))}</model>'
        for name, (middle, size) in models.items()
    )
    path.write_text(f'<sdf version="1.7"><world name="flat">{text}</world></sdf>')
    return path


def save(user):
    user.press("Save")
    user.is_told("Saved")


def test_walls_snap_and_take_along_what_is_on_them_and_a_cup_goes_on_any_shelf(browser, tmp_path):
    path = write(tmp_path / "room.yaml", ROOM)
    camera = camera_for(path)
    with studio(tmp_path, "room.yaml") as url:
        user = Visitor(browser, url)
        user.tab("Edit")
        user.add("cup", "cup", camera, (-1.5, -1.22, 1.385))  # the board's edge
        expect(user.field("rests_on")).to_have_value("shelf.upper")
        user.choose("rests_on", "shelf")
        user.press("Apply")
        user.is_told("Changed cup")
        user.field("at").fill("0, 0")  # the click overrules this
        user.press("Place again")
        user.is_told("Click where cup goes")
        user.click(camera, (-1.6, -1.1, 0.3))
        user.is_told("Moved cup")

        user.add("door", "door", camera, (-0.5, 1.95, 1.0))
        user.add("gauge", "gauge", camera, (0.8, 1.95, 1.3))
        user.add("wall", "wall", camera, (2, 0, 0), (1.9, 1.87, 0))
        expect(user.field("to")).to_have_value("2.03, 2")

        user.choose("Selected", "north")
        expect(user.field("from")).to_have_value("-2, 2")
        user.field("from").fill("-3, 2")  # and the drag this
        user.field("Drag to move").check()
        user.drag(camera, (0.015, 1.5, 0), (0.015, 2.0, 0))
        user.is_told("Moved north")
        user.choose("Selected", "wall")
        expect(user.field("from")).to_have_value("2, 0")
        user.drag(camera, (2.03, 2.37, 0), (2.03, 2.77, 0))
        user.is_told("Moved wall")
        save(user)

    saved, world = Draft.read(path), ahmss.load(path).world
    corner = saved.get("objects", "north", "to")
    north = float(corner[1])
    assert saved.get("objects", "wall", "to") == corner and north == pytest.approx(2.5, abs=0.05)
    assert float(saved.get("objects", "north", "from")[1]) == north
    assert world.pose("door").position == pytest.approx((-0.5, north, 0), abs=0.03)
    assert len(world.scene.things["north"].shapes) == 3
    assert world.pose("gauge").position == pytest.approx((0.8, north - 0.05, 1.3), abs=0.03)
    assert rotate(world.pose("gauge").rotation, (1, 0, 0)) == pytest.approx((0, -1, 0))
    assert world.pose("cup").position == pytest.approx((-1.6, -1.1, 0.3), abs=0.03)


def test_a_world_is_opened_and_its_models_are_given_traits(browser, tmp_path):
    block, tin = ("1 0 0.4", "0.6 1 0.8"), ("0.8 -0.3 0.86", "0.05 0.05 0.12")
    path = world_file(tmp_path / "flat.world", block=block, tin=tin)
    world_file(tmp_path / "shed.world", block=block, tin=tin, post=("3 3 1", "0.1 0.1 2"))
    (tmp_path / "cut.world").write_text("<sdf><world")
    text, camera = path.read_text(), camera_for(Draft(tmp_path / "a.yaml", "{format: 1, world: flat.world}"))
    with studio(tmp_path, "flat.world") as url:
        user = Visitor(browser, url)
        user.tab("Edit")
        user.add("a person", "person", camera, (-0.5, -0.5, 0))
        user.click(camera, (0.8, -0.3, 0.9))
        user.is_told("Selected tin")
        user.tab("Type")
        user.field("seat").click()
        user.is_told("tin cannot be given the trait seat")
        expect(user.field("seat")).not_to_be_checked()
        user.field("mass").fill("0.4")
        user.field("portable").click()
        user.is_told("Found grip")
        user.tab("Act")
        user.shows("pick_up")
        user.press("Run")
        user.is_told("person: pick_up tin")

        user.choose("Selected", "block")
        user.tab("Type")
        expect(user.field("portable")).not_to_be_checked()
        user.field("surface").click()
        user.is_told("Found surface top")
        user.field("surface").click()
        user.is_told("block no longer has the trait surface")
        user.press("Undo")
        expect(user.field("surface")).to_be_checked()

        user.tab("Edit")
        expect(user.field("at")).to_be_in_viewport(ratio=0.9)  # its folder was filled while it was hidden
        user.page.get_by_text("World", exact=True).click()
        for name, answer in (("cut.world", "cut.world cannot be used"), ("shed.world", "adds 1 object")):
            user.field("Path").fill(name)
            user.press("Open the world")
            user.is_told(answer)
        save(user)

    saved = Draft.read(tmp_path / "flat.yaml")
    assert path.read_text() == text and saved.get("world") == "shed.world"
    assert saved.get("objects") == {
        "tin": {"mass": "0.4", "traits": ["portable"]},
        "block": {"traits": ["surface"]},
    }


def test_a_second_storey_is_built_furnished_and_walked_to(browser, tmp_path):
    path = write(tmp_path / "yard.yaml", YARD)
    camera = camera_for(path)
    with studio(tmp_path, "yard.yaml") as url:
        user = Visitor(browser, url)
        user.tab("Edit")
        user.add("platform", "platform", camera, (0, 0, 0))
        user.field("size").fill("4, 4, 2.8")
        user.press("Apply")
        expect(user.field("Storey")).to_have_value("at 2.8 m")
        user.add("stairs", "stairs", camera, (-1.7, 0, 2.8))
        user.add("stool", "stool", camera, (1, 1, 2.8))
        user.add("a person", "person", camera, (1, -1, 2.8))
        user.choose("Storey", "at 0 m")
        user.add("crate", "crate", camera, (0, 0.5, 0))
        user.choose("Storey", "at 2.8 m")
        user.tab("Act")
        user.click(camera, (-0.5, 0, 2.8))
        user.is_told("ann: walk to=")
        save(user)

    run = ahmss.run(path, rate=5)
    first, last = run.frames[0], run.frames[-1]
    assert [first.pose(id).position[2] for id in ("stool", "crate")] == pytest.approx([2.8, 0])
    pelvises = [last.people[id].posture[:3] for id in ("ann", "person")]
    assert pelvises == pytest.approx(np.array([(-0.5, 0, 3.7), (1, -1, 3.7)]), abs=0.15)
