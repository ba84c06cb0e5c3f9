from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ahmss
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.draft_places import shifted_to

TEXT = """\
# A kitchen.
format: 1
humans:
  ann:   # she is tall
    height: 1.80
    at: [0, 0]
    script:
    - pick_up cup   # first
    # then
    - walk to=table

# Furniture
objects:
  table: {type: table,   at: [2, 0]}  # oak
  # It is chipped.
  cup:   {type: cup, rests_on: table}
"""
KITCHEN = Draft(Path("kitchen.yaml"), TEXT)


@pytest.mark.parametrize(
    ("keys", "value", "old", "new"),
    [
        (("objects", "table", "at"), [2.5, -0.0], "[2, 0]", "[2.5, 0]"),
        (("objects", "table", "heading"), 90, "[2, 0]}", "[2, 0], heading: 90}"),
        (("objects", "table", "at"), None, ",   at: [2, 0]", ""),
        (("objects", "table", "type"), None, "type: table,   ", ""),
        (("objects", "table"), None, "  table: {type: table,   at: [2, 0]}  # oak\n", ""),
        (("objects", "tv"), {"type": "tv"}, "rests_on: table}\n", "rests_on: table}\n  tv: {type: tv}\n"),
        (("humans", "ann", "height"), 1.6, "1.80", "1.6"),
        (("humans", "ann", "script", 0), "drink", "pick_up cup", "drink"),
        (
            ("humans", "ann", "script"),
            ["pick_up cup", "walk to=1,2", "walk to=table"],
            "# first\n",
            "# first\n    - walk to=1,2\n",
        ),
        (("humans", "bob"), {"at": [1, 1]}, "to=table\n", "to=table\n  bob:\n    at: [1, 1]\n"),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_an_edit_changes_nothing_else(keys, value, old, new, saved):
    assert Draft(KITCHEN.path, saved(TEXT)).with_value(keys, value).text == saved(TEXT.replace(old, new))


def test_a_scenario_is_built_from_nothing():
    draft = Draft(Path("new.yaml")).with_value(("objects", "table"), {"type": "table", "at": (2, 0)})
    draft = draft.with_value(("humans", "ann"), {"at": (0, 0)})
    draft = draft.with_value(("humans", "ann", "script"), ["walk to=1,1"])
    assert draft.text == (
        "format: 1\nobjects:\n  table: {type: table, at: [2, 0]}\n"
        "humans:\n  ann:\n    at: [0, 0]\n    script:\n      - walk to=1,1\n"
    )
    assert ahmss.run(draft, rate=10).succeeded


WORDS = st.sampled_from(["a", "b", "on", "1e-3", "é", "x, y", "# z", "a: b", "", "two\nlines", "- d", "*e"])
VALUES = st.recursive(WORDS, lambda v: st.lists(v, max_size=4) | st.dictionaries(WORDS, v, max_size=4))
SECTIONS = st.sampled_from([("humans",), ("humans", "ann", "script"), ("objects", "table"), ("more",)])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(SECTIONS, VALUES), max_size=4))
def test_any_value_is_read_back(edits):
    draft = KITCHEN
    for keys, value in sorted(edits, key=lambda edit: -len(edit[0])):
        draft = draft.with_value(keys, value)
        assert draft.get(*keys) == value
    assert "# A kitchen." in draft.text and "# It is chipped." in draft.text


def test_an_alias_or_a_merge_is_edited_without_its_anchor():
    draft = Draft(Path("a.yaml"), "a: &a {x: 1, y: 2}\nb: *a\nc: {<<: *a, y: 3}")
    edited = draft.with_value(("b", "x"), 5).with_value(("c", "x"), 6)
    assert edited.text == "a: &a {x: 1, y: 2}\nb:\n  x: 5\n  y: 2\nc: {<<: *a, y: 3, x: 6}\n"
    for keys, value in ((("a", "x"), 9), (("a",), None), (("c", "x"), None)):
        with pytest.raises(ahmss.InputError, match="anchor"):
            draft.with_value(keys, value)


def test_saved_elsewhere_it_names_the_same_files(tmp_path):
    text = "library: clips.db\nobjects:\n  a: {type: lamp.yaml}\n  b: {type: table}\n"
    moved = Draft(tmp_path / "a.yaml", text).moved_to(tmp_path / "copies" / "b.yaml")
    assert moved.text == text.replace("clips", "../clips").replace("lamp", "../lamp")


SCRIPT = ("humans", "ann", "script")
HEAD = "humans:\n  ann:\n    script:  # her day\n"
STEPS = [
    "      # Thirsty.\n      - pick_up cup   # the blue one\n",
    "      - repeat: 2  # twice\n        steps:\n          # slowly\n          - drink cup\n",
    "\n      # Tired - at last.\n      - 'sit chair'  # by the window\n",
]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n")])
def test_a_moved_step_takes_its_comments_along(order, saved):
    draft = Draft(Path("a.yaml"), saved(HEAD + "".join(STEPS) + "# The end.\n"))
    moved = draft.with_value(SCRIPT, [draft.get(*SCRIPT, each) for each in order])
    assert moved.text == saved(HEAD + "".join(STEPS[each] for each in order) + "# The end.\n")


def test_a_step_that_is_moved_and_changed_keeps_its_comments_too():
    draft = Draft(Path("a.yaml"), HEAD + "".join(STEPS))
    edited = draft.with_value(SCRIPT, ["wave", "sit chair2", "pick_up cup hand=left"])
    assert edited.text == (
        f"{HEAD}      - wave\n"
        + STEPS[2].replace("'sit chair'", "sit chair2")
        + STEPS[0].replace("cup", "cup hand=left")
    )


def test_comments_within_brackets_stay_with_their_items():
    draft = Draft(Path("a.yaml"), "a: [  # list\n  x,  # ex\n  # before why\n  y,  # why\n  z  # zed\n]\n")
    assert draft.with_value(("a",), ["y", "x"]).text == (
        "a: [  # list\n  # before why\n  y,  # why\n  x,  # ex\n  ]\n"
    )
    size = Draft(Path("a.yaml"), "size:\n  - 1  # depth\n  - 2  # width\n")
    assert size.with_value(("size",), [2, 1]).text == "size:\n  - 2  # depth\n  - 1  # width\n"


def test_the_comments_of_a_section_outlast_its_last_entry():
    draft = Draft(Path("a.yaml"), "objects:  # all\n  # Kitchen\n  cup: {type: cup}\n")
    assert draft.with_value(("objects", "cup"), None).text == "objects: {}  # all\n  # Kitchen\n"


@pytest.mark.parametrize("seed", range(4))
def test_an_edit_within_a_choice_changes_only_the_option_that_is_drawn(seed):
    text = f"format: 1\nseed: {seed}\nhumans: {{ann: {{choice: [{{at: [1, 0]}}, {{at: [2, 0]}}]}}}}\n"
    draft = Draft(Path("a.yaml"), text)
    x = round(ahmss.load(draft).world.people["ann"].place.x)
    assert draft.with_value(("humans", "ann", "at"), [7, 0]).text == text.replace(f"[{x}, 0]", "[7, 0]")


def test_a_random_place_is_moved_as_a_whole():
    draft, keys = Draft(Path("a.yaml"), "a: [{uniform: [1, 2]}, 0.1250]\n"), ("a",)
    x = float(draft.drawn("a", 0))
    assert draft.with_value(keys, shifted_to(draft, keys, (x + 3, 0.125))).text == (
        "a: [{uniform: [4, 5]}, 0.1250]\n"
    )
