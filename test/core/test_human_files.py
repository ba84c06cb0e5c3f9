import pytest
from pytest import approx
from scenes import refusal, scene, write

import ahmss


def with_body(folder, text, **person):
    write(folder / "my people" / "kim.yaml", f"format: 1\n{text}\n")
    return scene(folder, kim={"at": [0, 0], "body": "my people/kim.yaml"} | person)


def body_in(path):
    return ahmss.load(path).world.scene.humans["kim"].body


def test_a_file_gives_only_what_differs(tmp_path):
    body = body_in(with_body(tmp_path, "height: 1.6\nlengths: {thigh: 0.26}\nface: {nose: [0.07, 0.01, 0]}"))
    assert (body.height, body.thigh, body.shank) == approx((1.6, 0.26 * 1.6, 0.246 * 1.6))
    assert body.landmarks["nose"].offset == approx((0.112, 0.016, 0))


def test_a_stock_body_is_found_by_name(tmp_path):
    assert body_in(scene(tmp_path, kim={"at": [0, 0], "body": "woman"})).sex == "female"


@pytest.mark.parametrize(
    ("person", "mass"), [({}, 90), ({"mass": 60}, 60), ({"height": 1.8}, 90 * (1.8 / 1.5) ** 2)]
)
def test_a_file_s_mass_scales_with_the_scenario_s_height(tmp_path, person, mass):
    assert body_in(with_body(tmp_path, "height: 1.5\nmass: 90", **person)).mass == approx(mass)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hight: 1.6", "Did you mean 'height'?"),
        ("sex: f", "'male' or 'female'"),
        ("lengths: {tigh: 0.25}", "Did you mean 'thigh'?"),
        ("lengths: {thigh: 0.42}", "a share of the stature"),
        ("lengths: {thigh: 0.35, shank: 0.35}", "for the trunk"),
        ("ranges: {knee: {w: [0, 90]}}", "Valid choices: x, y, z."),
        ("ranges: {knee: {y: [10, 90]}}", "must be at most 0"),
        ("ranges: {neck: {z: [-10, 30]}}", "the same to both sides"),
        ("ranges: {pelvis: {z: [-10, 10]}}", "has no effect"),
        ("masses: {male: {tail: {mass: 1}}}", "unknown key 'tail'"),
        ("body_mass_index: 20\nmass: 70", "has no effect with mass"),
    ],
)
def test_a_mistake_is_refused_with_the_human_file_s_line(tmp_path, text, words):
    error = refusal(with_body(tmp_path, text))
    assert error.where.endswith("kim.yaml:2")
    assert words in error.problem
