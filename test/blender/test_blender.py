"""The example and the manual's steps work in a real Blender."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ahmss

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
EXAMPLE = ROOT / "examples/blender/render.py"
SCENARIO = """
format: 1
lighting: {ambient: "#303030"}
humans:
  ann: {at: [0, 0], script: ["wait seconds=9", "walk to=3,0"]}
objects:
  table: {type: table, at: [4.2, 0.3]}
  back: {type: wall, from: [-1, 2], to: [5, 2]}
  bulb: {type: lamp, attached_to: floor, offset: [1.5, -1, 2.2]}
  fixed: {type: camera, attached_to: floor, offset: [1.5, -3, 1.6], rpy: [5, 15, 90], pixels: [128, 96]}
  worn: {type: camera, attached_to: ann.head, rpy: [0, 25, 0], pixels: [61, 81]}
"""
BVH_STEPS = """import_anim.bvh(
    filepath='walk.bvh', global_scale=0.01, update_scene_fps=True, update_scene_duration=True
)"""
GLB_STEPS = "import_scene.gltf(filepath='walk.glb')"
RATE = 0.19  # at which a picture falls in mid-stride, after 10 s, and between two keys of the glb


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not shutil.which("blender"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs blender")
    folder = tmp_path_factory.mktemp("blender")
    (folder / "walk.yaml").write_text(SCENARIO)
    ahmss.export(folder / "walk.yaml", [folder / f"walk.{each}" for each in ("glb", "bvh", "npz")])
    ahmss.render(folder / "walk.yaml", folder / "labelled", rate=RATE)
    return folder


def blender(folder, *arguments):
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def render(folder, out, *options, script=EXAMPLE, glb="walk.glb"):
    return blender(folder, "--python", script, "--", glb, "labelled", out, "--samples", "1", *options)


def images(folder):
    return json.loads((folder / "labelled/coco.json").read_text())["images"]


def pixels(path):
    return np.asarray(Image.open(path))


def test_people_and_objects_cover_the_pixels_that_the_masks_give_them(folder):
    done = render(folder, "painted", script=HERE / "as_masks.py")
    assert done.returncode == 0, done.stderr
    assert len(images(folder)) == 6
    for image in images(folder):
        painted = pixels(folder / "painted" / image["file_name"])[..., 0]
        mask = pixels(folder / "labelled" / image["file_name"].replace("rgb", "mask"))
        assert len(np.unique(mask)) >= 3
        assert np.count_nonzero(painted != mask) <= 10, image


def test_pictures_stand_in_for_ours_and_replace_nothing(folder):
    done = render(folder, "cycles")
    assert done.returncode == 0, done.stderr
    for image in images(folder):
        ours, theirs = (pixels(folder / each / image["file_name"]) for each in ("labelled", "cycles"))
        assert theirs.shape == ours.shape
        assert 0.6 < theirs.mean() / ours.mean() < 1.6
    kept, lost, *_ = (folder / "cycles" / image["file_name"] for image in images(folder))
    kept.write_text("retouched")
    lost.unlink()
    assert "not empty" in render(folder, "cycles").stderr
    assert "a labelled set" in render(folder, "labelled", "--resume").stderr
    assert render(folder, "cycles", "--resume").returncode == 0
    assert kept.read_text() == "retouched"
    assert lost.exists()


def test_the_glb_of_another_run_is_refused(folder):
    (folder / "other.yaml").write_text(SCENARIO.replace("seconds=9", "seconds=1"))
    ahmss.export(folder / "other.yaml", [folder / "other.glb"])
    done = render(folder, "other", glb="other.glb")
    assert done.returncode == 1
    assert "at 5.26 s, other.glb does not have worn, ann as the labels do" in done.stderr
    assert not (folder / "other").exists()


@pytest.mark.parametrize(("steps", "first_frame"), [(BVH_STEPS, 1), (GLB_STEPS, 0)], ids=["bvh", "glb"])
def test_the_manuals_steps_play_a_run_in_its_own_time(folder, steps, first_frame):
    manual = (ROOT / "docs/reference/outputs.md").read_text(encoding="utf-8")
    (mending,) = (
        shlex.split(line)[1:] for line in manual.splitlines() if line.startswith("blender --python-expr")
    )
    script = f"""import bpy
bpy.ops.{steps}
scene = bpy.context.scene
scene.frame_set({first_frame} + round(11 * scene.render.fps / scene.render.fps_base))
(person,) = (each for each in scene.objects if each.type == "ARMATURE")
wrist = person.matrix_world @ person.pose.bones["left_wrist"].head
print("Found", scene.frame_end / scene.render.fps, *wrist)
"""
    done = blender(folder, *mending, "--python-expr", script)
    assert done.returncode == 0, done.stderr
    end, *wrist = map(float, done.stdout.partition("Found")[2].splitlines()[0].split())
    run = np.load(folder / "walk.npz")
    expected = run["joint_positions"][
        round(11 * run["rate"].item()), 0, run["joint_names"].tolist().index("left_wrist")
    ]
    assert wrist == pytest.approx(expected, abs=1e-4)
    assert steps == GLB_STEPS or end == pytest.approx(run["time"][-1], abs=0.1)
