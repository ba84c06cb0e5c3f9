import made_meshes as made
import pytest
from scenes import line_of, refusal, write
from typer.testing import CliRunner

import ahmss
from ahmss.cli.app import app
from ahmss_core.formats.scenarios.draft import Draft

USES_BLOCK = "format: 1\nobjects:\n  it: {type: block, at: [0, 0]}\n"


def block(folder, size):
    write(
        folder / "block.yaml", f"{{format: 1, shapes: {{all: {{sphere: {size}, at: [0, 0, {size / 2}]}}}}}}"
    )


def shapes(source):
    return ahmss.load(source).world.scene.things["it"].shapes


def test_the_nearest_folder_gives_the_type(tmp_path, monkeypatch):
    for size, name in enumerate(["objects", "listed", "everywhere"], 1):
        block(tmp_path / name, size)
    assert shapes(write(tmp_path / "a.yaml", USES_BLOCK))[0].size[0] == 1
    listing = write(tmp_path / "b.yaml", USES_BLOCK + "object_folders: [listed]")
    assert shapes(listing)[0].size[0] == 2
    monkeypatch.setenv("AHMSS_OBJECTS", str(tmp_path / "everywhere"))
    assert shapes(listing)[0].size[0] == 3


@pytest.mark.parametrize("command", ["run", "actions", "check"])
def test_the_command_line_takes_a_folder(tmp_path, command):
    block(tmp_path / "mine", 1)
    words = [command, str(write(tmp_path / "a.yaml", USES_BLOCK))]
    assert "unknown type 'block'" in str(CliRunner().invoke(app, words).exception)
    assert CliRunner().invoke(app, [*words, "--objects", str(tmp_path / "mine")]).exit_code == 0


def test_a_listed_folder_must_be_there(tmp_path):
    path = write(tmp_path / "a.yaml", USES_BLOCK + "object_folders:\n  - gone\n")
    assert refusal(path).where == line_of(path, "gone")


def test_a_mesh_is_found_from_the_file_that_names_it(tmp_path):
    made.saved(made.box((0.02,) * 3, (0, 0, 0)), tmp_path / "base" / "a.stl")
    made.saved(made.box((0.03,) * 3, (0, 0, 0)), tmp_path / "a.stl")
    write(tmp_path / "base" / "b.yaml", "{format: 1, shapes: {one: {mesh: a.stl}}}")
    own = "types: {block: {extends: base/b.yaml, shapes: {one: {solid: no}, two: {mesh: a.stl, solid: no}}}}"
    assert [each.size[0] for each in shapes(write(tmp_path / "a.yaml", USES_BLOCK + own))] == pytest.approx(
        [0.02, 0.03]
    )


@pytest.mark.parametrize(
    "more",
    [
        "",
        "object_folders: [listed]",
        "types: {block: {shapes: {all: {mesh: a.stl}}}}",
        "types: {block: {urdf: a.urdf}}",
    ],
)
def test_a_scenario_saved_elsewhere_has_the_same_objects(tmp_path, more):
    old, new = tmp_path / "old", tmp_path / "far" / "new"
    for size, folder in enumerate([old / "objects", old / "listed", new / "objects"], 1):
        block(folder, size)
    made.saved(made.box((0.02,) * 3, (0, 0, 0)), old / "a.stl")
    shape = '<visual><geometry><mesh filename="a.stl"/></geometry></visual>'
    write(old / "a.urdf", f'<robot name="a"><link name="a">{shape}</link></robot>')
    draft = Draft.read(write(old / "a.yaml", USES_BLOCK + more))
    assert shapes(draft.moved_to(new / "a.yaml")) == shapes(draft)


def test_an_edit_adds_a_type_of_the_folder_but_names_no_file(tmp_path):
    block(tmp_path / "objects", 1)
    editor = ahmss.load(write(tmp_path / "a.yaml", "format: 1")).editor
    assert "it" in editor.add_object("it", "type: block, at: [0, 0]").world.things
    for entry in (f"type: {tmp_path}/objects/block.yaml", "type: block, mesh: a.stl", "type: block, urdf: a"):
        with pytest.raises(ahmss.InputError, match="unknown"):
            editor.add_object("it", f"{entry}, at: [0, 0]")


def test_a_type_is_checked_by_name_among_its_neighbours(tmp_path):
    write(tmp_path / "mine" / "switch.yaml", "{format: 1, extends: tv}")
    write(tmp_path / "mine" / "screen.yaml", "{format: 1, extends: switch}")
    words = ["check", "screen", "--objects", str(tmp_path / "mine"), "--action", "turn_on", "--side", "front"]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0 and "turn_on" in result.stdout


def test_a_file_among_random_choices_moves_too(tmp_path):
    made.saved(made.box((0.02,) * 3, (0, 0, 0)), tmp_path / "a.stl")
    own = "types: {block: {shapes: {all: {mesh: {choice: [a.stl]}}}}}"
    draft = Draft.read(write(tmp_path / "a.yaml", USES_BLOCK + own))
    (tmp_path / "new").mkdir()
    assert shapes(draft.moved_to(tmp_path / "new" / "a.yaml")) == shapes(draft)
