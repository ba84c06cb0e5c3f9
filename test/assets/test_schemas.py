import json
from functools import cache
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator
from scenes import write
from typer.testing import CliRunner

import ahmss
from ahmss.cli.app import app

ROOT = Path(__file__).parents[2]


class AsAnEditor(yaml.CSafeLoader):
    """Every key is text, as in JSON."""

    def construct_mapping(self, node, deep=False):
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


@cache
def validator(*words):
    result = CliRunner().invoke(app, ["schema", *words], catch_exceptions=False)
    return Draft7Validator(json.loads(result.stdout))


def accepts(kind, text):
    return validator(kind).is_valid(yaml.load(text, AsAnEditor))


def shipped():
    for folder in ("scenarios", "objects", "humans"):
        yield from ((folder[:-1], path) for path in sorted((ROOT / "config" / folder).glob("*.yaml")))
    for path in sorted((ROOT / "examples").rglob("*.yaml")):
        keys = yaml.load(path.read_text(), AsAnEditor)
        yield "scenario" if "objects" in keys or "humans" in keys else "object", path


def test_every_shipped_file_is_valid():
    found = list(shipped())
    assert len(found) > 20
    assert [path.name for kind, path in found if not accepts(kind, path.read_text())] == []


SCENARIO = """
format: 1
seed: 3
types:
  cup:
    extends: cup
    shapes: {side: {color: {choice: ["#c8443a", "#3a44c8"]}}, water: null}
    grips: {side: {radius: 0.06 / 2}}
    affordances:
      pick_up: {phases: {reach: {seconds: {uniform: [1, 1.4]}}}}
humans:
  1:
    at: [{uniform: [-2, -1]}, 1e-3]
    ignores: robot
    script:
      - "wait seconds={uniform: [1, 2]}"
      - {repeat: {uniform: [1, 2]}, steps: [{choose: [wait seconds=1, [{do: pick_up on, on_fail: skip}]]}]}
objects:
  table: {type: table, at: {choice: [[1, 0], [2, 0]]}, size: [0.8, {uniform: [1, 2]}, 0.7]}
  on: {type: cup, rests_on: table, state: {level: on}}
  robot: {type: robot, at: [4, 5], path: [[5, 5], [6, 5]]}
"""
OBJECT = """
format: 1
extends: door
parts: {leaf: {axis: [0, 0.1, 1]}}
shapes: {knob: {mesh: knob.stl, scale: 0.001, solid: "no", at: [0, "max(width, 1)", 1]}}
stances: {include: stances.yaml}
affordances:
  knock: {phases: [{name: a, seconds: $time, human: {algorithm: keyframe, with: {keys: {include: a.yaml}}}}]}
"""
HUMAN = "{format: 1, skin: a.glb, lengths: {thigh: 0.25}, ranges: {knee: {y: [0, 100]}}}"
WRITTEN = {"scenario": SCENARIO, "object": OBJECT, "human": HUMAN}
MISSPELT = {
    "scenario": [
        "seed",
        "color",
        "radius",
        "seconds",
        "ignores",
        "uniform",
        "steps",
        "on_fail",
        "size",
        "path",
    ],
    "object": ["format", "extends", "axis", "scale", "include", "name", "algorithm", "keys"],
    "human": ["skin", "thigh", "knee", "y"],
}


@pytest.mark.parametrize("kind", WRITTEN)
def test_what_users_write_is_valid_until_a_key_is_misspelt(kind):
    text = WRITTEN[kind]
    assert accepts(kind, text)
    assert [key for key in MISSPELT[kind] if accepts(kind, text.replace(f"{key}:", f"{key}x:", 1))] == []


def test_the_valid_scenario_loads(tmp_path):
    assert "1" in ahmss.load(write(tmp_path / "a.yaml", SCENARIO)).world.people


def test_a_scenarios_own_types_are_known_if_it_is_named(tmp_path):
    write(tmp_path / "objects" / "post.yaml", "{format: 1, parameters: {girth: {default: 1}}}")
    own = validator("scenario", str(write(tmp_path / "a.yaml", "format: 1")))
    right, wrong = ({"format": 1, "objects": {"a": {"type": "post", key: 2}}} for key in ("girth", "grith"))
    assert own.is_valid(right) and not own.is_valid(wrong) and validator("scenario").is_valid(right)


def test_an_editor_is_told_what_a_key_means():
    scenario = validator("scenario").schema["definitions"]
    assert scenario["ShapeEntry"]["properties"]["cylinder"]["description"] == "Diameter and height."
    assert "kilograms" in scenario["ObjectFile"]["properties"]["mass"]["description"]
    options = scenario["ObjectFile"]["properties"]["traits"]["properties"]["portable"]["properties"]
    assert "hands" in options["hands"]["description"]
    settings = {
        each["if"]["properties"]["algorithm"]["const"]: each["then"]["properties"]["with"]["properties"]
        for each in scenario["AlgorithmUse"]["allOf"]
    }
    inherited = settings["stroke"]["keys"]["items"]["properties"]
    assert "degrees" in inherited["tilt"]["description"]
    assert "half_kneeling" in settings["change_posture"]["to"]["examples"]


@pytest.mark.parametrize(
    ("kind", "model"),
    [("human", "HumanFile"), *(("scenario", each) for each in ("ScenarioFile", "HumanEntry", "ObjectEntry"))],
)
def test_every_key_of_a_scenario_and_of_a_human_file_is_described(kind, model):
    keys = validator(kind).schema["definitions"][model]["properties"]
    assert [key for key, each in keys.items() if "description" not in each] == []


def undescribed(schema):
    for key, each in schema.get("properties", {}).items():
        if "description" not in each:
            yield key
        yield from undescribed(each.get("items", each))


def test_every_key_of_an_object_file_and_every_setting_is_described():
    found = validator("object").schema["definitions"]
    models = [each for name, each in found.items() if name not in ("Include", "Choice", "Uniform")]
    settings = [each["then"]["properties"]["with"] for each in found["AlgorithmUse"]["allOf"]]
    assert len(settings) > 30
    assert [key for each in models + settings for key in undescribed(each)] == []
