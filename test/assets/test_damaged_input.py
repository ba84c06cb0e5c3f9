"""What the fuzzer found, each with its right result."""

import json
from pathlib import Path

import made_meshes as made
import pytest
from scenes import refusal, write

from ahmss.data_sets.digests import digest_of_scenario
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.formats.yaml_text.expressions import Calculator

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\n"


def test_a_file_with_tabs_between_values_can_be_edited():
    draft = Draft(Path("a.yaml"), "format:\t1\nhumans: {ann: {at: [0,\t1]}}\t# here\n")
    edited = draft.with_value(("humans", "ann", "at", 1), 2)
    assert edited.text == "format:\t1\nhumans: {ann: {at: [0,\t2]}}\t# here\n"


@pytest.mark.parametrize("text", ["width; 2", "width += 1", "width = 1", "(-1) ** 0.5", "2 ** 9999"])
def test_a_sum_is_worked_out_whole_or_refused(text):
    with pytest.raises(ValueError, match="cannot work out"):
        Calculator({"width": 1.0})(text)


def test_a_corner_beyond_any_unit_is_refused(tmp_path):
    write(tmp_path / "a.obj", TETRAHEDRON.replace("v 1", "v 1e200"))
    assert "is broken" in refusal(made.scenario_with(tmp_path, "mesh: a.obj")).problem


def test_a_material_that_holds_a_word_for_a_texture_is_refused(tmp_path):
    content = made.saved(made.textured_post(), tmp_path / "a.glb").read_bytes()
    end = 20 + int.from_bytes(content[12:16], "little")
    head = json.loads(content[20:end])
    head["materials"][0] = {"pbrMetallicRoughness": {"baseColorTexture": "a"}}
    (tmp_path / "a.glb").write_bytes(
        content[:20] + json.dumps(head, separators=(",", ":")).encode().ljust(end - 20) + content[end:]
    )
    assert "Give it a `color`" in refusal(made.scenario_with(tmp_path, "mesh: a.glb")).problem


def test_a_data_set_notices_a_change_to_any_file_that_a_urdf_leads_to(tmp_path):
    mesh = '<geometry><mesh filename="meshes/a b.obj"/></geometry>'
    files = {
        "a.urdf": f'<robot><link name="a"><visual>{mesh}</visual></link></robot>',
        "meshes/a b.obj": f"mtllib a.mtl\r\n{TETRAHEDRON}",
        "meshes/a.mtl": "newmtl a\nmap_Kd skin.png\n",
        "meshes/skin.png": "pixels",
    }
    for name, text in files.items():
        write(tmp_path / name, text)
    document = Document.read(write(tmp_path / "scene.yaml", "{format: 1, types: {a: {urdf: a.urdf}}}"))
    digests = {digest_of_scenario(document)}
    for name, text in files.items():
        write(tmp_path / name, text + "\n")
        digests.add(digest_of_scenario(document))
    assert len(digests) == len(files) + 1
