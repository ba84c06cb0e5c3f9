import pytest
import yaml

import ahmss
from ahmss_core.math.random_streams import stream

VARIED = """format: 1
humans:
  ann:
    at: [{uniform: [2, 3]}, 0]
    body: {choice: [default, woman]}
    script:
      - "wait seconds={uniform: [0.1, 0.3]}"
objects:
  "007": {type: table, at: [0, 0], heading: {choice: [0, {uniform: [80, 100]}]}}
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "varied.yaml").write_text(VARIED)
    return tmp_path / "varied.yaml"


def test_a_stream_is_fixed_by_its_seed_and_names():
    assert stream(1, "a", 0).integers(10**9) == 740994517
    assert len({stream(*each).random() for each in [(1, "a"), (2, "a"), (1, "b"), (1, "a", "")]}) == 4


def test_seeds_vary_values_within_their_ranges(path):
    people = [ahmss.load(path, seed).resolved["humans"]["ann"] for seed in range(8)]
    assert {each["body"] for each in people} == {"default", "woman"}
    assert len({each["at"][0] for each in people if 2 <= each["at"][0] <= 3}) == 8
    assert all(0.1 <= float(each["script"][0].partition("=")[2]) <= 0.3 for each in people)


def test_without_a_seed_the_draws_are_those_of_zero(path):
    plain = ahmss.load(path)
    assert plain.seed is None
    assert plain.resolved | {"seed": 0} == ahmss.load(path, 0).resolved


def test_one_more_random_value_changes_no_other(path):
    more = ahmss.load(path, 4, ["humans.ann.heading={uniform: [0, 90]}"]).resolved
    assert 0 < more["humans"]["ann"].pop("heading") < 90
    assert more == ahmss.load(path, 4).resolved


def test_the_resolved_data_is_the_same_scenario(path):
    first = ahmss.load(path, 5, {"humans.ann.at.1": 1.5, "humans.ann.height": 1.6})
    path.write_text(yaml.safe_dump(first.resolved, sort_keys=False))
    again = ahmss.load(path)
    assert (again.seed, again.resolved, again.drawn) == (5, first.resolved, False)
    assert again.world.people["ann"].place == first.world.people["ann"].place
    assert again.world.people["ann"].place.y == 1.5


@pytest.mark.parametrize(
    ("override", "where", "words"),
    [
        ("humans.ann.at.0={uniform: [0, 0.1]}", "varied.yaml:4", "inside 007 (with the values of seed 3)"),
        ("humans.ann.script.0=wait seconds={choice:[x]}", "script.0", "seed 3"),
        ("humans.ann.height=9", "--set humans.ann.height", "from 1.2 to 2.2"),
        ("humans.anne.height=1.6", "--set humans.anne.height", "Did you mean 'ann'?"),
        ("humans.ann.at.2=1", "at.2", "a list of 2"),
        ("format.x=1", "format.x", "one value"),
        ("humans.ann.at=[1,", "ann.at", "not valid YAML"),
        ("height", "--set height", "KEY=VALUE"),
    ],
)
def test_a_bad_draw_or_override_says_where_it_came_from(path, override, where, words):
    with pytest.raises(ahmss.InputError) as raised:
        ahmss.start(path, 3, [override])
    assert raised.value.where.endswith(where)
    assert words in raised.value.problem
