"""The parts of the studio's interface that need no browser."""

import json

import numpy as np
import pytest
from scenes import scene

import ahmss
from ahmss_viz.browser.rejoining import Secrets, _signed, key_file
from ahmss_viz.browser.server import serving
from ahmss_viz.studio.picking import far_wall, pick
from ahmss_viz.studio.widgets import ReusingGui
from ahmss_viz.studio.wording import as_sentences


@pytest.mark.parametrize(
    ("problem", "shown"),
    [
        ("ann cannot sit", "ann cannot sit."),
        ("newcomer overlaps a table.", "newcomer overlaps a table."),
        ("there is nothing to undo", "There is nothing to undo."),
        ("it is still needed", "it is still needed."),
        ("the library has 'a' already. Give another --name, or --replace", "The library has 'a' already."),
        ("in 'walk --fast': unknown object", "In 'walk --fast': unknown object."),
    ],
)
def test_a_message_keeps_the_case_of_ids_and_names_no_flag(problem, shown):
    assert as_sentences(problem, ids={"ann", "it"}) == shown


def test_a_click_goes_through_glass_into_a_room_but_not_out_of_it(tmp_path):
    walls = {id: {"type": "wall", "from": [-2, y], "to": [2, y]} for id, y in (("near", -2), ("far", 2))}
    world, eye = ahmss.start(scene(tmp_path, walls)).world, np.array([0.0, -6.0, 2.0])

    def clicked(point):
        direction = (point - eye) / np.linalg.norm(point - eye)
        hit = pick(world, eye, direction)
        return (far_wall(world, hit) or hit).id

    points = [(0, 1, 0), (0, 2, 1), (0, 2, 2.1), (0, -3, 0), (9, 3, 0)]
    assert list(map(clicked, points)) == ["floor", "far", "far", "floor", "floor"]


def test_a_section_that_is_built_again_keeps_its_widgets_and_what_is_typed():
    with serving(0) as server:
        gui, widgets = ReusingGui(server.gui), {}

        def build(subject, folders, default):
            with gui.rebuilding(widgets), gui.about(subject):
                fields = {}
                for name in folders:
                    with gui.add_folder(name):
                        fields[name] = gui.add_text("speed", default)
                return fields

        first = build("cup", ["pick_up", "walk", "run"], "1")
        first["walk"].value = "2."
        second = build("cup", ["run", "put_down", "walk"], "3")
        assert second["walk"] is first["walk"]
        assert [each.value for each in second.values()] == ["3", "3", "2."]
        assert len(widgets) == 6
        assert build("table", ["walk"], "3")["walk"].value == "3"


def test_only_the_last_start_on_the_same_port_can_work_out_the_new_token(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def rejoins(old, new):
        return _signed(old.key, f"token {new.answer('')['salt']}") == new.token

    first, second, elsewhere, third = (Secrets(port) for port in (8080, 8080, 8081, 8080))
    assert rejoins(first, second) and rejoins(second, third)
    assert not rejoins(first, third) and not rejoins(second, elsewhere)
    assert len({first.token, second.token, third.token}) == 3
    assert not any(each in json.dumps(third.answer("x")) for each in (third.token, third.key, second.key))

    assert key_file(8080).stat().st_mode & 0o077 == 0
    key_file(8080).chmod(0o644)
    assert not rejoins(third, Secrets(8080))
