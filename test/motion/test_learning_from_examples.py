"""Features, the regression, and making examples of one's own."""

import json

import numpy as np
import pytest
from playing import WHO, faults, pelvis_speed, play, wall
from scenes import line_of, refusal, scene, write

import ahmss
from ahmss import motions
from ahmss.learning import example_from_run, learn
from ahmss.paths import CONFIG
from ahmss_algorithms.coordination import features, targets
from ahmss_algorithms.coordination.examples import COLUMNS, Examples, table_of
from ahmss_algorithms.coordination.regression import Regression
from ahmss_algorithms.postures.rest import shoulder_half_width
from ahmss_core.formats.yaml_text.document import Document
from ahmss_motions.library import Library

DOORWAY = {"wall": wall([2.5, -4], [2.5, 4]), "door": {"type": "door", "at": [2.5, 0]}}
# A type that has nothing to do with doors: a sensor to be passed slowly.
POST = """
    format: 1
    shapes:
      post: {cylinder: [0.1, 1.6], at: [0, 0.7, 0.8]}
    frames:
      beside: {at: [0, 0, 0]}
    affordances:
      pass_by:
        needs: [floor.supports]
        phases:
          - name: pass
            human:
              algorithm: coordinate
              with: {examples: {include: examples.yaml}, through: [$self.beside], to: [4, 0]}
"""


def column(example, name):
    return table_of(example.rows)[:, COLUMNS.index(name)]


@pytest.fixture(scope="module")
def opening(tmp_path_factory):
    return play(tmp_path_factory.mktemp("opening"), ["open door while walk to=5,0"], DOORWAY, rate=30)


def test_features_are_the_shortest_vectors_as_the_body_sees_them(tmp_path):
    world = ahmss.load(
        scene(tmp_path, {"wall": wall([2, -4], [2, 4], thickness=0.2)}, ann={"at": [0, 0]})
    ).world
    body, pieces = world.scene.humans["ann"].body, features.fixed_pieces(world, "wall")
    facing, sideways = features.features(body, np.array([(0, 0, 0), (1, 0, np.pi / 2)]), pieces).reshape(
        2, 3, 3
    )
    half = shoulder_half_width(body)
    assert facing == pytest.approx(np.array([(1.9, 0, 0)] * 3), abs=1e-6)
    assert sideways == pytest.approx(
        np.array([(0, -0.9, 0), (0, -0.9 - half, 0), (0, half - 0.9, 0)]), abs=1e-6
    )


def test_the_regression_weighs_the_nearest_rows_and_ignores_the_rest():
    table = np.zeros((3, len(COLUMNS)))
    table[:, 0], table[:, COLUMNS.index("twist")] = (0.0, 1.0, 5.0), (0.0, 1.0, 9.0)
    seen = np.zeros((3, len(features.FEATURES)))
    seen[:, 0] = 0.0, 0.5, 0.8
    at_first, between, nearer = Regression(None, table, 2, None).nearest(seen)[:, targets.TWIST]
    assert (at_first, between) == pytest.approx((0, 0.5), abs=0.01)
    assert 0.8 < nearer < 1


def test_an_example_has_the_slowing_and_the_travel_of_its_run(opening):
    example = example_from_run(opening, "door")
    speed, travel = column(example, "speed"), column(example, "travel")
    assert (travel[0], travel[-1]) == (0, 1)
    assert speed[(travel > 0.1) & (travel < 0.9)].max() < 0.6 < speed[0]


def test_a_clip_with_the_doors_track_gives_the_same_example_as_the_run(opening, tmp_path):
    with Library(tmp_path / "clips.db") as library:
        motions.save_run(library, opening, "mine")
    track = list(zip(opening.times.tolist(), opening.values("door", "open").clip(0, 1).tolist(), strict=True))
    (tmp_path / "objects").mkdir()
    write(tmp_path / "objects" / "my_door.yaml", "format: 1\nextends: door\n")
    objects = DOORWAY | {"door": DOORWAY["door"] | {"type": "my_door"}}
    take = {"format": 1, "clip": "mine", "objects": objects, "track": track, "hand": opening.actions[0].hand}
    path = write(tmp_path / "take.yaml", json.dumps(take))
    (made,) = learn([path], "door", tmp_path / "out.yaml", library=tmp_path / "clips.db")
    assert table_of(made.rows) == pytest.approx(table_of(example_from_run(opening, "door").rows), abs=0.05)
    assert Document.read(tmp_path / "out.yaml").parse(Examples).examples == (made,)


def test_a_new_kind_of_object_is_passed_as_its_examples_were(tmp_path):
    write(tmp_path / "post.yaml", POST.partition("    affordances")[0])
    objects = {"post": {"type": "post.yaml", "at": [0, 0]}}
    shown = ["walk to=-0.6,0", "walk to=0.6,0 speed=0.5", "walk to=5,0"]
    learn(
        [scene(tmp_path, objects, ann={"at": [-5, 0], "script": shown})], "post", tmp_path / "examples.yaml"
    )
    write(tmp_path / "post.yaml", POST)
    run = play(tmp_path, ["pass_by post"], objects, rate=30, at=[-4, -1])
    assert faults(run) == []
    along, speed = run.postures(WHO)[:, 0], pelvis_speed(run)
    assert 0.3 < speed[np.abs(along) < 0.5].mean() < 0.65
    assert speed[along < -2].max() > 1.1


@pytest.mark.parametrize(
    ("script", "thing", "message"),
    [
        (["walk to=-3,0"], "door", "nobody walks past door"),
        (["walk to=5,0"], "dor", "unknown object 'dor'"),
        (["walk to=2.5,1"], "door", "failed, so it is no example"),
    ],
)
def test_a_source_that_is_no_example_is_named_and_the_old_file_stays(tmp_path, script, thing, message):
    out, source = (
        write(tmp_path / "out.yaml", "{format: 1, examples: []}"),
        scene(tmp_path, DOORWAY, ann={"at": [0, 0], "script": script}),
    )
    with pytest.raises(ahmss.InputError, match=message) as raised:
        learn([source], thing, out)
    assert str(source) in str(raised.value)
    assert out.read_text() == "{format: 1, examples: []}"


def test_a_source_is_never_written_over(tmp_path):
    source = scene(tmp_path, DOORWAY, ann={"at": [0, 0]})
    with pytest.raises(ahmss.InputError, match="file of their own"):
        learn([source], "door", source)


@pytest.mark.parametrize("damage", ["0,5", "nan", "1e9", ""])
def test_a_damaged_row_is_refused_with_its_number(tmp_path, damage):
    row = " ".join(["0"] * (len(COLUMNS) - 1))
    rows = f"{row} 0\n{row} {damage}\n"
    write(
        tmp_path / "examples.yaml",
        json.dumps({"format": 1, "examples": [{"origin": "captured", "rows": rows}]}, indent=1),
    )
    write(tmp_path / "post.yaml", POST)
    error = refusal(scene(tmp_path, {"post": {"type": "post.yaml", "at": [0, 0]}}))
    assert "row 2 of this example should be 26 numbers" in error.problem
    assert error.where == line_of(tmp_path / "examples.yaml", "rows")


def test_no_shipped_example_is_called_capture():
    files = [Document.read(path).parse(Examples) for path in (CONFIG / "examples").glob("*.yaml")]
    assert {each.origin for file in files for each in file.examples} == {"synthesized", "key-framed"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("failing_that: open", "failing_that: opn", "'opn'"),
        (
            "        throughout: yes\n",
            "        throughout: yes\n        seconds: 1\n",
            "`throughout` is for a first phase",
        ),
    ],
)
def test_a_mistake_in_the_affordance_is_named(tmp_path, old, new, message):
    text = (CONFIG / "objects" / "door.yaml").read_text().replace("../", f"{CONFIG.resolve()}/")
    write(tmp_path / "mine.yaml", text.replace(old, new))
    assert message in refusal(scene(tmp_path, {"door": {"type": "mine.yaml", "at": [0, 0]}})).problem
