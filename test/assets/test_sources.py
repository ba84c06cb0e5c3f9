import pytest
from made_meshes import box, saved, scenario_with, two_tone_png, world_with
from scenes import write

import ahmss
from ahmss_core.formats.scenarios.draft import Draft

PANEL = "mtllib panel.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n"
FILES = {
    "scene.yaml": """
        format: 1
        objects:
          panel: {type: panel, at: [2, 2]}
          crate: {type: crate, at: [3, 3]}
          walls: {type: map, file: slam.yaml}
        types:
          crate: {urdf: crate.urdf}
        humans:
          ann: {at: [1, 1], body: ann.yaml}
        trackers: {ann: ann.csv}
    """,
    "objects/panel.yaml": "format: 1\nshapes: {include: parts/shapes.yaml}",
    "objects/parts/shapes.yaml": "body: {mesh: panel.obj}",
    "objects/parts/panel.obj": PANEL,
    "objects/parts/panel.mtl": "newmtl paint\nmap_Kd paint.png\n",
    "crate.urdf": """<robot name="crate"><link name="body">
        <visual><geometry><mesh filename="link.stl"/></geometry></visual></link></robot>""",
    "slam.yaml": """{image: slam.pgm, resolution: 1, origin: [0, 0, 0],
        negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}""",
    "slam.pgm": "P2 5 5 255 " + "0 " * 5 + "254 " * 20,
    "ann.yaml": "format: 1\nheight: 1.6",
    "ann.csv": "time,tracker,x,y,z,qw,qx,qy,qz\n0,head,1,1,1.5,1,0,0,0\n",
}


@pytest.mark.parametrize("given_as", [str, Draft.read])
def test_every_file_that_was_read_is_a_source_even_from_a_cache(tmp_path, given_as):
    used = {write(tmp_path / name, text) for name, text in FILES.items()}
    used |= {saved(box((0.4, 0.4, 0.4), (0, 0, 0.2)), tmp_path / "crate.stl")}
    (tmp_path / "link.stl").symlink_to("crate.stl")
    (texture := tmp_path / "objects/parts/paint.png").write_bytes(two_tone_png())
    write(tmp_path / "objects/unused.yaml", "format: 1")
    for _ in range(2):
        sources = ahmss.load(given_as(tmp_path / "scene.yaml")).sources
        assert {each for each in sources if each.is_relative_to(tmp_path)} == used | {texture}


def test_a_mesh_is_read_again_when_its_materials_appear_or_change(tmp_path):
    write(tmp_path / "panel.obj", PANEL)
    assert tmp_path / "panel.mtl" not in ahmss.load(scenario_with(tmp_path, "mesh: panel.obj")).sources
    for text, color in (("1 0 0", (1, 0, 0)), ("0 0 1.0", (0, 0, 1))):
        write(tmp_path / "panel.mtl", f"newmtl paint\nKd {text}\n")
        drawn = world_with(tmp_path, "mesh: panel.obj").scene.things["own"].shapes[0]
        assert drawn.color[:3] == pytest.approx(color)
