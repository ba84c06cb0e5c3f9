"""`ahmss check` on an object type."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ahmss
from ahmss.cli.app import app
from ahmss.quality import trials
from ahmss_core.formats.scenarios.draft import Draft


def written(tmp_path, text):
    path = tmp_path / "my thing.yaml"
    path.write_text(f"format: 1\n{text}")
    return path


@pytest.mark.parametrize(
    ("type_", "action", "height"),
    [("lever", "reset", 1.55), ("button", "press", 1.9), ("gauge", "read", 1.9), ("stool", "stand_up", 1.55)],
)
def test_a_stock_action_is_within_the_limits(type_, action, height):
    report = ahmss.check_type(type_, actions=[action], sides=["left"], heights=[height])
    assert report.tally == "1 of 1 trials passed the check.", str(report)


@pytest.mark.parametrize(
    ("type_", "site"),
    [("cabinet", "floor"), ("wrench", "table"), ("tv", "table"), ("lever", "wall"), ("door", "doorway")],
)
def test_the_shape_says_where_it_goes(type_, site):
    assert trials.specimen(type_).location == site


def test_each_action_starts_with_something_to_do():
    def setup(type_, action):
        return trials.setup_for(trials.specimen(type_), action, 0.0, 1.72)

    assert "state" not in setup("drawer", "open")["objects"]["drawer"]
    assert setup("drawer", "close")["objects"]["drawer"]["state"] == {"open": 1}
    assert setup("cup", "drink")["objects"]["cup"]["state"] == {"level": 1}
    filling = setup("cup", "fill")
    assert filling["objects"]["cup_from"]["type"] == "tap"
    assert filling["humans"]["cup_user"]["script"] == ["pick_up cup", "fill cup from=cup_from"]


def test_a_failure_is_reported_with_a_scenario_that_repeats_it(tmp_path):
    path = written(
        tmp_path,
        "extends: button\ngrips: {cap: {style: press, at: [0, 0, 2], fingers: [-1, 0, 0], palm: [0, 0, -1]}}",
    )
    result = CliRunner().invoke(app, ["check", str(path), "--side", "front", "--json"])
    (trial,) = json.loads(result.stdout)["trials"]
    assert (result.exit_code, trial["action"], trial["side"]) == (1, "press", "front")
    (again,) = ahmss.run(Draft(Path("again.yaml"), trial["scenario"]), rate=10).actions
    assert "Lower it" in again.reason
    assert again.reason == trial["failures"][0]["reason"]


def test_a_broken_limit_is_named(tmp_path):
    path = written(tmp_path, "extends: lever\naffordances: {throw: {phases: {throw: {seconds: 0.08}}}}")
    report = ahmss.check_type(path, actions=["throw"], sides=["front"])
    assert not report.passed
    assert "FAIL  throw from the front" in str(report)
    assert "wrist_acceleration" in str(report)


def test_someone_short_steps_back_from_a_table_to_change_hands():
    assert ahmss.check_type("knife", actions=["change_hands"], sides=["back"], heights=[1.52]).passed


def test_an_action_that_goes_on_for_an_hour_by_default_is_tried_for_a_second():
    (trial,) = ahmss.check_type("floor", actions=["steer"], sides=["front"]).trials
    assert trial.passed and "steer floor seconds=1" in trial.scenario


def test_an_action_that_needs_a_word_is_said_to_be_untried():
    assert "play was not tried: it needs a word for 'clip'" in str(
        ahmss.check_type("floor", actions=["play"])
    )


def test_a_type_is_told_from_a_scenario(tmp_path):
    assert trials.is_type("shelf")
    assert not trials.is_type("room")
    assert trials.is_type(written(tmp_path, "extends: cup"))
    assert not trials.is_type(written(tmp_path, "objects: {}"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"actions": ["trow"]}, "'throw'"),
        ({"sides": ["back"]}, "front"),
        ({"heights": [172]}, "metres"),
        ({"on": "roof"}, "wall"),
    ],
)
def test_a_mistaken_option_is_refused(options, words):
    with pytest.raises(ahmss.InputError, match=words):
        ahmss.check_type("lever", **options)


def test_a_mistake_in_a_type_with_no_actions_is_found(tmp_path):
    path = written(
        tmp_path, "shapes: {a: {sphere: 1}}\nwhile_held: {name: carry, human: {algorithm: nothing}}"
    )
    with pytest.raises(ahmss.InputError) as refusal:
        ahmss.check_type(path)
    assert refusal.value.where == f"{path}:3"
