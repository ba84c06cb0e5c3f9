"""URDFs and meshes that reach below their origin."""

import made_meshes as made
import numpy as np
import pytest
import trimesh
from scenes import refusal, write

import ahmss
from ahmss_core.geometry.obstacles import HIGH, LOW, Obstacles

# Its root is at the axle, 0.15 m up when it stands on its wheel.
ROVER = """
    <robot name="rover">
      <link name="base_link"><visual><geometry><box size="0.5 0.3 0.1"/></geometry></visual></link>
      <link name="wheel">
        <visual>
          <origin rpy="1.5707963 0 0"/><geometry><cylinder radius="0.15" length="0.04"/></geometry>
        </visual>
      </link>
      <link name="laser"/>
      <joint name="axle" type="continuous">
        <parent link="base_link"/><child link="wheel"/><origin xyz="0 0.2 0" rpy="0 0.7 0"/>
        <axis xyz="0 1 0"/>
      </joint>
      <joint name="mast" type="fixed">
        <parent link="base_link"/><child link="laser"/><origin xyz="0.1 0 0.3"/>
      </joint>
    </robot>
"""


def with_rover(folder, *objects):
    write(folder / "rover.urdf", ROVER)
    rover = "{urdf: rover.urdf, surfaces: {top: {at: [0, 0, 0.05], size: [0.5, 0.3]}}}"
    text = f"{{format: 1, types: {{rover: {rover}}}, objects: {{{', '.join(objects)}}}}}"
    return write(folder / "scene.yaml", text)


def heights(world, id):
    solids = Obstacles.of(world, [id]).solids
    return solids[:, LOW][:, 2].min(), solids[:, HIGH][:, 2].max()


def test_a_urdf_stands_on_its_wheels_and_all_that_is_on_it_rises_too(tmp_path):
    path = with_rover(
        tmp_path,
        "rover: {type: rover, at: [0, 0], frame: base_link}",
        "on_link: {type: lidar, attached_to: rover.laser}",
        "on_root: {type: lidar, attached_to: rover, offset: [-0.1, 0, 0.3]}",
        "cup: {type: cup, rests_on: rover}",
    )
    engine = ahmss.start(path)
    engine.put_pose("rover", ahmss.robots.Place(2.0, 1.0, 0.0).pose(0.15))
    world = engine.tick()
    assert world.frame("rover", "base_link").position == pytest.approx((2, 1, 0.15), abs=1e-6)
    assert world.pose("rover", "wheel").position == pytest.approx((2, 1.2, 0.15), abs=1e-6)
    found = [world.pose(id).position for id in ("on_link", "on_root", "cup")]
    assert found == pytest.approx(np.array([(2.1, 1, 0.45), (1.9, 1, 0.45), (2, 1, 0.2)]), abs=1e-6)


def test_a_urdf_rests_on_a_table_and_is_mounted_by_its_root(tmp_path):
    path = with_rover(
        tmp_path,
        "table: {type: table, at: [0, 0]}",
        "resting: {type: rover, rests_on: table}",
        "hung: {type: rover, attached_to: floor, offset: [3, 0, 1.5]}",
    )
    world = ahmss.load(path).world
    assert world.frame("resting", "base_link").position[2] == pytest.approx(heights(world, "table")[1] + 0.15)
    assert world.pose("hung").position == world.frame("hung", "base_link").position == (3, 0, 1.5)


def test_edits_move_a_urdf_between_the_floor_and_a_mount(tmp_path):
    hung, stood = "attached_to: floor, offset: [3, 0, 1.5]", "at: [0, 0]"
    for first, second, height in ((hung, stood, 0.15), (stood, hung, 1.5)):
        editor = ahmss.load(with_rover(tmp_path, f"it: {{type: rover, {first}}}")).editor
        assert editor.move("it", second).world.frame("it", "base_link").position[2] == pytest.approx(height)


def test_an_object_is_not_published_as_a_link_that_is_above_it(tmp_path):
    path = with_rover(tmp_path, "base_link: {type: rover, at: [0, 0], frame: base_link}")
    assert "another id" in refusal(path).problem


@pytest.mark.parametrize(
    ("name", "more", "span"),
    [
        ("a.stl", "", (0, 0.8)),
        ("a.obj", ", scale: 2", (0, 1.6)),
        ("a.glb", ", rpy: [0, 90, 0]", (0, 0.4)),
        ("a.stl", ", at: [0, 0, 1]", (0.6, 1.4)),
        ("a.stl", ", at: [0, 0, -0.1]", (-0.5, 0.3)),
    ],
)
def test_a_centred_mesh_stands_on_the_floor_unless_it_is_put_elsewhere(tmp_path, name, more, span):
    made.saved(made.box((0.4, 0.6, 0.8), (0, 0, 0)), tmp_path / name)
    assert heights(made.world_with(tmp_path, f"mesh: {name}{more}"), "own") == pytest.approx(span, abs=1e-5)


def test_a_room_keeps_its_floor_slab_below_the_floor(tmp_path):
    room = [made.box((5, 4, 0.2), (0, 0, -0.1)), made.box((0.1, 4, 2.5), (2.45, 0, 1.25))]
    made.saved(trimesh.util.concatenate(room), tmp_path / "room.stl")
    assert heights(made.world_with(tmp_path, "mesh: room.stl"), "own") == pytest.approx((-0.2, 2.5), abs=1e-5)
