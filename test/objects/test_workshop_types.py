"""The stock types of a workshop, what encloses things, and the how-to page's fridge."""

import re
from pathlib import Path

import pytest

import ahmss
from ahmss_core.formats.scenarios.draft import Draft

PAGE = Path(__file__).parents[2] / "docs" / "how-to" / "new-object.md"


def scenario(objects, *script, types="{}"):
    text = f"format: 1\ntypes: {types}\nobjects: {{{objects}}}\n"
    return Draft(
        Path("shop.yaml"), f"{text}humans: {{ann: {{at: [1.2, 0], heading: 180, script: {list(script)}}}}}"
    )


CHEST = "chest: {type: drawer, at: [0, 0]}, wrench: {type: wrench, rests_on: chest.inside}"
SHELF = "shelf: {type: shelf, at: [0, 0]}, cup: {type: cup, rests_on: %s}"


def test_the_fridge_of_the_how_to_page_is_opened_for_the_cup_inside_and_passes_the_check(tmp_path):
    for name, text in re.findall(r"```yaml (\S+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        (tmp_path / name).write_text(text)
    run = ahmss.run(tmp_path / "snack.yaml", rate=30)
    assert [(each.action, each.status) for each in run.actions] == [("pick_up", "done"), ("close", "done")]
    assert run.frames[0].pose("cup").position[2] == pytest.approx(1.005)
    assert run.frames[-1].carried() == {"cup"}
    assert max(run.values("fridge", "open")) > 0.95
    assert run.frames[-1].value("fridge.open") < 0.01
    assert (report := ahmss.check(run)).passed, str(report)


def test_a_drawer_is_opened_for_what_lies_in_it_which_rides_along_and_can_be_put_back():
    run = ahmss.run(
        scenario(CHEST, "pick_up wrench", "close chest", "put_down wrench onto=chest.inside"), rate=30
    )
    for action in run.actions[::2]:
        assert "slide" in [phase.name for phase in action.phases if phase.implied]
    taken = next(frame for frame in run.frames if frame.carried())
    assert taken.pose("wrench").position[0] - run.frames[0].pose("wrench").position[0] == pytest.approx(
        0.32, abs=0.02
    )
    assert (run.frames[-1].things["wrench"].parent, run.frames[-1].things["wrench"].parent_part) == (
        "chest",
        "tray",
    )
    assert (report := ahmss.check(run)).passed, str(report)


def test_a_hand_keeps_clear_of_what_it_has_put_down():
    solid = "{cup: {extends: cup, shapes: {side: {tube: null, cylinder: [0.066, 0.16], at: [0, 0, 0.08]}}}}"
    draft = scenario(
        "table: {type: table, at: [0, 0]}, cup: {type: cup}", "put_down cup onto=table", types=solid
    )
    report = ahmss.check(ahmss.run(draft.with_value(("humans", "ann", "holding"), "cup"), rate=30))
    assert report.passed, str(report)


def test_what_is_mounted_in_something_that_cannot_be_opened_fails_and_names_it():
    objects = "safe: {type: safe, at: [0, 0]}, dial: {type: gauge, attached_to: safe, offset: [-0.1, 0, 1.3]}"
    types = "{safe: {extends: cabinet, affordances: {open: null}}}"
    (record,) = ahmss.run(scenario(objects, "read dial", types=types), rate=10).actions
    assert record.status == "failed"
    assert "safe.open" in record.reason


def test_what_is_on_top_needs_no_opening():
    run = ahmss.run(scenario(CHEST.replace(".inside", ""), "pick_up wrench"), rate=10)
    assert run.succeeded
    assert not any(run.values("chest", "open"))


@pytest.mark.parametrize(("level", "height"), [("shelf", 0.77), ("shelf.lower", 0.3), ("shelf.upper", 1.4)])
def test_a_thing_rests_on_the_chosen_surface(level, height):
    assert ahmss.load(scenario(SHELF % level)).world.pose("cup").position[2] == pytest.approx(height)


@pytest.mark.parametrize(
    ("objects", "script", "types", "words"),
    [
        (SHELF % "shelf.uper", [], "{}", "Did you mean 'upper'?"),
        (SHELF % "shelf", ["put_down cup onto=shelf.uper"], "{}", "Did you mean 'upper'?"),
        (SHELF % "shelf", ["walk to=shelf.upper"], "{}", "unknown object"),
        (CHEST, [], "{drawer: {extends: drawer, enclosure: {needs: $self.opne}}}", "Did you mean 'open'?"),
        (CHEST, [], "{drawer: {extends: drawer, enclosure: {needs: $self.open > $x}}}", "no parameters"),
        (CHEST, [], "{drawer: {extends: drawer, enclosure: {part: try}}}", "Did you mean 'tray'?"),
    ],
)
def test_a_mistaken_surface_or_enclosure_is_refused_with_its_line(objects, script, types, words):
    with pytest.raises(ahmss.InputError) as refusal:
        ahmss.start(scenario(objects, *script, types=types))
    assert words in refusal.value.problem
    assert re.fullmatch(r"shop.yaml:\d", refusal.value.where)


def test_a_head_gets_past_the_upper_shelf_on_its_way_to_the_lower():
    objects = "shelf: {type: shelf, at: [0, 0]}, wrench: {type: wrench, rests_on: shelf.lower, at: [0.1, 0]}"
    draft = scenario(objects, "pick_up wrench", "put_down wrench onto=shelf.lower")
    run = ahmss.run(draft.with_value(("humans", "ann", "height"), 1.92), rate=30)
    assert run.succeeded and ahmss.check(run).broken == []
