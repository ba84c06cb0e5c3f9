from scenes import write


def test_all_types_are_listed_with_their_help_and_those_of_ones_own(command, tmp_path):
    write(tmp_path / "mine" / "mug.yaml", "{format: 1, extends: cup, help: My mug.}")
    status, out, _ = command("types", "--objects", tmp_path / "mine")
    listed = dict(line.split(maxsplit=1) for line in out.splitlines())
    assert (status, listed["mug"], listed["table"]) == (0, "My mug.", "A table. Objects rest on it.")


def test_a_type_shows_its_parameters_states_surfaces_and_actions(command):
    status, out, _ = command("types", "cabinet")
    assert status == 0
    assert {
        "    hinge: right  (left, right)  as seen from the front",
        "    shelf_height: 0.95  (from 0.5 to 1.5)",
        "States at the start: open=0",
        "Surfaces: top, inside, lower",
        "    close cabinet [ajar=0] [hand=left|right]",
        "        ajar: how far open to leave it",
    } <= set(out.splitlines())


def test_a_type_is_found_by_its_file_and_has_what_its_traits_give(command, tmp_path):
    path = write(tmp_path / "mug.yaml", "{format: 1, extends: cup}")
    assert "    pick_up mug [hand=left|right]" in command("types", path)[1].splitlines()


def test_a_parameter_with_no_default_is_shown_as_required(command):
    status, out, _ = command("types", "wall")
    assert status == 0 and "    from: required  ([x0, y0])" in out.splitlines()


def test_a_misspelt_type_gets_the_nearest_name(command):
    status, _, errors = command("types", "valv")
    assert status == 2 and "Did you mean 'valve'?" in errors
