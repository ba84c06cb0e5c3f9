"""What is typed into the studio is kept, read exactly, and changes nothing else."""

from functools import partial
from math import radians

import pytest
from commands import act

import ahmss
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.runs.live import Live
from ahmss_core.spatial import Place
from ahmss_viz.studio.forms.entry_form import entry_form
from ahmss_viz.studio.forms.field_text import read_numbers
from ahmss_viz.studio.forms.model import FormSet
from ahmss_viz.studio.member_marks import member_marks
from ahmss_viz.studio.panels.knowledge import TypeMember, numbers_form, text_form
from ahmss_viz.studio.panels.scripts import SCRIPT, script_form
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.new_entries import new_entry
from ahmss_viz.studio.sources.placing import dragged, place_of
from ahmss_viz.studio.sources.project import Project

ROOM = """\
format: 1
types:
  mug:
    extends: cup
    state: {level: 0}  # as the base has it
    frames: {rim: {at: [0, 0, {uniform: [0.11, 0.12]}]}}  # they vary
humans:
  ann:
    at: [{uniform: [-2, -1]}, 0.125]
    height: 1.725
    script:
      - wait seconds=0.1  # first
      # Then.
      - [{do: wait seconds=0.2, id: second}]
  bob: {seated_on: chair}
objects:
  chair: {type: chair, at: [-3, 3]}
  shelf: {type: shelf, at: [2, 0], heading: -180}
  cup: {type: cup, rests_on: shelf.upper, at: [1.9125, 0.1], state: {level: {uniform: [0, 1]}}}  # blue
  table: {type: table, at: [0, 3], size: [0.8125, 1.2, 0.74]}
  mug: {type: mug, rests_on: table, at: [{uniform: [-0.1, 0.1]}, 3.0]}
  under: {type: cup, at: [0.1, 3.1]}
  tv: {type: tv, attached_to: floor, offset: [5, 0.0625, 1.5]}
"""


@pytest.fixture
def project(tmp_path):
    return Project(Draft(tmp_path / "room.yaml", ROOM), ahmss.load, partial(ahmss.start, rate=10))


def edit_forms(source):
    return FormSet(partial(entry_form, source, ["default"]))


def type_into(forms, subject, key, text):
    forms.type(subject, key, forms.describe(subject).fields[key], text)


def room_with(*pairs):
    text = ROOM
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("text", "count", "value"),
    [
        ("22.5", 1, "22.5"),
        (" \N{MINUS SIGN}.123456789012 ", 1, "-.123456789012"),
        ("1e-3,-2", 2, ["1e-3", "-2"]),
        ("[1, 2]", 2, ["1", "2"]),
        ("1 -2", 2, ["1", "-2"]),
        ("{choice: [0, 90]}", 1, {"choice": ["0", "90"]}),
        ("", 1, None),
    ],
)
def test_numbers_are_read_as_typed(text, count, value):
    assert read_numbers("it", text, count) == value


@pytest.mark.parametrize(
    ("text", "count"),
    [("22,5", 1), ("1,5 2", 3), ("1,5, 2,5", 2), ("1 000", 1), ("nan", 1), ("1]", 1), ("2", 2)],
)
def test_what_is_not_the_right_count_of_numbers_is_refused(text, count):
    with pytest.raises(ahmss.InputError, match="Decimals follow a point"):
        read_numbers("it", text, count)


@pytest.mark.parametrize(
    ("id", "key", "retype", "changes"),
    [
        ("cup", "heading", ("180", "22.5"), ("[0, 1]}}}", "[0, 1]}}, heading: 22.5}")),
        ("cup", "at", ("0.1", "-0.2"), ("1.9125, 0.1", "1.9125, -0.2")),
        ("under", "at", ("3.1", "3.2"), ("0.1, 3.1", "0.1, 3.2")),
        ("ann", "at", ("0.125", "-0.375"), ("0.125", "-0.375")),
        ("ann", "height", ("1.725", "1.7255"), ("1.725", "1.7255")),
        ("tv", "offset", ("1.5", "1.255"), ("1.5]", "1.255]")),
        ("table", "size", ("1.2", "1.3"), ("1.2,", "1.3,")),
        ("shelf", "at", ("2", "2.5"), ("[2, 0]", "[2.5, 0]", "1.9125", "2.4125")),
        ("table", "at", ("0", "1"), ("[0, 3]", "[1, 3]", "-0.1, 0.1", "0.9, 1.1")),
    ],
)
def test_a_field_changes_only_what_was_retyped(project, id, key, retype, changes):
    forms = edit_forms(project)
    type_into(forms, id, key, forms.describe(id).fields[key].text.replace(*retype))
    assert forms.apply(id)
    assert project.draft.text == room_with(*changes)


@pytest.mark.parametrize(("id", "cause"), [("bob", "sits on chair"), ("table", "place of mug is random")])
def test_a_turn_that_would_change_something_else_is_refused_and_stays_typed(project, id, cause):
    forms = edit_forms(project)
    type_into(forms, id, "heading", "45")
    with pytest.raises(ahmss.InputError, match=cause):
        forms.apply_all()
    assert project.draft.text == ROOM and [each for each, _ in forms.unapplied()] == [id]


def test_a_drag_changes_only_what_it_moved(project):
    cup, ann = (place_of(project.layout, id) for id in ("cup", "ann"))
    assert dragged(project, "cup", cup) == {}
    assert dragged(project, "cup", Place(cup.x + 1e-7, cup.y, radians(30.2))) == {"heading": 30}
    project.change("ann", dragged(project, "ann", Place(-4, ann.y, 0)))
    assert project.layout.people["ann"].place[:2] == pytest.approx((-4, 0.125))
    assert "uniform" in project.written("ann", "at")[0]
    project.change("cup", dragged(project, "cup", Place(0, 2.6, cup.heading)))
    assert project.entry("cup")["rests_on"] == "table"
    assert abs(place_of(project.layout, "cup").heading) == pytest.approx(abs(cup.heading))


def test_things_on_free_spots_stay_when_another_goes(project):
    project.remove("cup")
    for id in "abc":
        project.add(id, {"type": "cup", "rests_on": "shelf.lower"})
    before = [project.layout.pose(id).position for id in "bc"]
    project.remove("a")
    for id, position in zip("bc", before, strict=True):
        assert project.layout.pose(id).position == pytest.approx(position, abs=1e-3)


def test_a_new_thing_goes_on_the_level_that_was_clicked(project):
    entry = new_entry(project, project.types.named("cup"), [Hit("shelf", (1.9, -0.3, 0.3))])
    assert entry["rests_on"] == "shelf.lower"


def test_a_live_turn_keeps_the_level_and_a_mounted_thing_stays_mounted(project):
    source = LiveSource(Live(ahmss.start(project.draft, rate=10)), project.types)
    forms = edit_forms(source)
    type_into(forms, "cup", "heading", "22.5")
    forms.apply("cup")
    assert source.layout.pose("cup").position == pytest.approx((1.9125, 0.1, 1.4))
    assert place_of(source.layout, "cup").heading == pytest.approx(radians(22.5))
    with pytest.raises(ahmss.InputError, match="mounted"):
        dragged(source, "tv", Place(4, 0, 0))


def test_a_typed_script_outlasts_other_changes_and_takes_in_new_commands(project):
    forms = FormSet(partial(script_form, project))
    first, second = forms.describe("ann").fields[SCRIPT].text.split("\n", 1)
    type_into(forms, "ann", SCRIPT, f"{second}\nsit stool\n{first}")
    with pytest.raises(ahmss.InputError, match=r"unknown object 'stool'.*the script of ann"):
        forms.apply_all()
    project.add("stool", {"type": "chair", "at": [-1, -2]})
    act(project, "ann", "wait seconds=0.3")
    forms.apply_all()
    steps = project.draft.steps_of("ann")
    assert [each for each in steps if each != "wait seconds=0.3"] == [
        [{"do": "wait seconds=0.2", "id": "second"}],
        "sit stool",
        "wait seconds=0.1",
    ]
    assert len(steps) == 4 and not list(forms.unapplied())
    assert "      # Then.\n      - [{do: wait seconds=0.2, id: second}]\n" in project.draft.text
    assert "- wait seconds=0.1  # first\n" in project.draft.text


def test_a_change_to_a_type_leaves_the_rest_of_it_as_written(project):
    forms, rim = FormSet(partial(numbers_form, project)), TypeMember("mug", "frame rim")
    key = "frames", "rim", "at"
    type_into(forms, rim, key, forms.describe(rim).fields[key].text.replace("0, 0,", "0.0025, 0,"))
    forms.apply(rim)
    assert project.draft.text == room_with("[0, 0, {uniform", "[0.0025, 0, {uniform")


def test_a_new_frame_does_not_replace_one_of_its_name(project):
    forms, new = FormSet(partial(text_form, project)), TypeMember("cup", "new frame")
    type_into(forms, new, "text", "rim: {at: [0, 0, 1]}")
    with pytest.raises(ahmss.InputError, match="already"):
        forms.apply(new)


def test_a_trait_is_typed_in_and_what_it_found_is_changed_for_that_object_alone(project):
    forms = edit_forms(project)
    type_into(forms, "table", "traits", "switch")
    forms.apply("table")
    assert "turn_on" in [each.action for each in project.offers("table", "ann")]
    forms, button = FormSet(partial(numbers_form, project)), TypeMember("table", "grip button")
    type_into(forms, button, ("grips", "button", 1, "at"), "0.4, 0.1, 0.7")
    forms.apply(button)
    first, second, _ = project.layout.scene.things["table"].grips["button"]
    assert second.at == (0.4, 0.1, 0.7) != first.at
    assert project.draft.get("objects", "table", "grips") == {"button": {"2": {"at": ["0.4", "0.1", "0.7"]}}}
    _, _, hands, rims = member_marks(project.layout, "table")
    assert hands.ends[1, 0] == pytest.approx((0.4, 3.1, 0.7))
    assert rims.ends[..., 2] == pytest.approx(0.74)


def test_the_form_sets_a_posture_on_the_floor_and_on_a_bed(tmp_path):
    text = "format: 1\nhumans: {ann: {at: [3, 0]}, bob: {seated_on: bed}}\n"
    text += "objects: {bed: {type: bed, at: [0, 0]}}\n"
    project = Project(Draft(tmp_path / "room.yaml", text), ahmss.load, partial(ahmss.start, rate=10))
    for id, posture in (("ann", "kneeling"), ("bob", "lying")):
        entry_form(project, ["default"], id).apply({"posture": posture})
        assert project.layout.people[id].support_kind == posture
    assert (project.entry("ann")["posture"], project.entry("bob")) == ("kneeling", {"lying_on": "bed"})
