"""`ahmss motions` and `ahmss.motions`, from files that our own exporter wrote and from real capture."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from made_up import names, refused, stock
from PIL import Image
from scenes import at_desk, scene
from shared_data import MOCAP, needs_shared

import ahmss
from ahmss import motions
from ahmss.cli import app
from ahmss_core.body.motion import MotionRequest


class Result(NamedTuple):
    status: int
    out: str
    errors: str

    def json(self):
        assert self.status == 0, self.errors
        return json.loads(self.out)


@pytest.fixture
def say(capsys, tmp_path, monkeypatch):
    """Runs `ahmss motions` with the words of a line, and then any that have blanks in them."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        argv = ["ahmss", "motions", *line.split(), *map(str, more)]
        with patch.object(sys, "argv", argv), pytest.raises(SystemExit) as ended:
            app.main()
        return Result(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return ahmss.run(
        scene(tmp_path_factory.mktemp("walk"), ann={"at": [0, 0], "script": ["walk to=4,0"]}), rate=30
    )


@pytest.fixture
def walk_file(walk, tmp_path):
    return walk.save(tmp_path / "walk.bvh")[0]


def test_a_clip_is_imported_annotated_found_exported_and_removed(say, walk, location):
    walk.save("Happy Walk (1).bvh")
    there = "--library", location
    status, out, _ = say("import", "Happy Walk (1).bvh", *there)
    assert status == 0
    for words in ("stored as Happy_Walk_1", "units: ", "up: ", "rest: ", "computed: locomotion/walking"):
        assert words in out
    assert say("annotate Happy_Walk_1 happy", "walking:slow, then fast", *there).status == 0
    out = say(
        "annotate Happy_Walk_1 point vector:2,0,-1 --chain --from 1 --until 2 --parts head,legs trunk", *there
    ).out
    assert out == "Happy_Walk_1: action/point > vector:2,0,-1 > time_sequence:1..2 > head > legs > trunk\n"

    [entry] = say("list --json", *there).json()
    assert (entry["origin"], entry["frames"], entry["source"]) == (
        "imported",
        len(walk.frames),
        "Happy Walk (1).bvh",
    )
    shown = say("show Happy_Walk_1 --json", *there).json()["annotations"]
    computed = {each["links"][0]["subcategory"]: each["links"] for each in shown if each["computed"]}
    assert set(computed) == {"walking", "duration", "speed", "body_part", "left_contact", "right_contact"}
    assert computed["duration"][0]["value"] == pytest.approx(walk.times[-1], abs=0.002)
    assert "  locomotion/walking:slow, then fast\n" in say("show Happy_Walk_1", *there).out

    query = "search happy iconic speed:0.5..1.5"
    assert say(query, *there).out == " 66%  Happy_Walk_1  happy speed:0.5..1.5\n"
    assert say(query + " --minimum 66 --json", *there).json()[0]["percent"] == pytest.approx(200 / 3)
    assert say(query + " --minimum 100", *there) == (0, "", "No clip matches.\n")
    assert (
        say("annotate Happy_Walk_1 happy --remove", *there).out == "Happy_Walk_1: removed emotional/happy\n"
    )

    assert say("export Happy_Walk_1 --out a.npz --out a.bvh", *there) == (0, "Wrote a.npz\nWrote a.bvh\n", "")
    assert np.load("a.npz")["time"] == pytest.approx(walk.times, abs=1e-3)
    assert say("remove Happy_Walk_1", *there).status == 0
    assert say("list --json", *there).json() == []


def test_a_bad_file_in_a_batch_is_reported_and_the_others_are_stored(say, walk_file, library, location):
    stock(library, before=["happy"])
    Path("cut.bvh").write_bytes(walk_file.read_bytes()[:-300])
    shutil.copy(walk_file, "last.bvh")
    status, out, errors = say("import walk.bvh cut.bvh absent.bvh last.bvh --json --library", location)
    assert (status, ["error" in each for each in json.loads(out)]) == (2, [False, True, True, False])
    assert f"error: cut.bvh:{len(Path('cut.bvh').read_text().splitlines())}: " in errors
    assert "Imported 2 of 4 files" in errors
    assert names(library.entries()) == ["before", "last", "walk"]


def test_nothing_is_overwritten_unasked_not_even_by_the_same_batch(say, walk_file):
    say("import walk.bvh")
    say("annotate walk happy")
    before = say("show walk --json").json()
    status, _, errors = say("import walk.bvh --origin captured")
    assert (status, say("show walk --json").json()) == (2, before)
    assert errors.startswith("error: walk.bvh: the library has a clip 'walk' already")
    status, _, errors = say("import --replace --origin captured walk.bvh", shutil.copy(walk_file, "walk.BVH"))
    assert (status, say("show walk --json").json()) == (2, before | {"origin": "captured"})
    assert "an earlier file gave the clip 'walk'" in errors


def test_a_mistake_exits_2_and_writes_nothing(say, walk_file, tmp_path):
    say("import walk.bvh")
    before = say("show walk --json").json()
    problems = {
        "import walk.bvh walk.bvh --name a": "--name names one clip",
        "import walk.bvh --name a,b": "Try 'a_b'",
        "import walk.bvh --name a --origin mocap": "unknown origin",
        "import walk.bvh --name a --units furlong": "furlong",
        "import absent.bvh --library new.db": "absent.bvh",
        "import walk.bvh --library walk.bvh": "not a database",
        "list --library typo.db": "typo.db: there is no motion library here",
        "show wlak": "The nearest names are: walk",
        "search hapy": "Did you mean 'happy'?",
        "search happy --minimum 150": "from 0 to 100",
        "annotate walk": "say what to annotate",
        "annotate walk wave --from 2 --until 1": "is no stretch of 'walk'",
        "annotate walk wave --until nan": "is no stretch of 'walk'",
        "annotate walk wave --parts arms": "unknown body part 'arms'",
        "remove walk run": "there is no clip 'run'",
        "export walk --out a.npz --out a.fbx": "unknown extension",
        "export walk --out a.npz --rate 0": "from 1 to 1000",
        "vocabulary --add laban --library new.db": "is not CATEGORY/SUBCATEGORY",
        "save room --human bob": "unknown human 'bob'",
        "save room --name walk": "has a clip 'walk' already",
    }
    for line, problem in problems.items():
        status, out, errors = say(line)
        assert (status, out, problem in errors) == (2, "", True), (line, errors)
    assert (list(tmp_path.iterdir()), say("show walk --json").json()) == ([walk_file], before)


def test_the_vocabulary_is_extended_and_listed(say):
    assert say("vocabulary --add laban/sudden --add laban/light").out == "Added laban/sudden, laban/light\n"
    assert say("vocabulary").out.endswith("\nlaban: sudden, light\n")
    assert "iconic" in say("vocabulary --json").json()["gesture"]


def test_a_saved_run_is_synthesized_and_a_query_cuts_out_its_action(say, tmp_path, library, location):
    path = at_desk(tmp_path, "sit chair", "wait seconds=0.5", "drink cup")
    status, _, errors = say("save --rate 20 --name desk", path, "--library", location)
    assert (status, library.entry("desk").origin) == (1, "synthesized")
    assert "cup is empty" in errors
    assert (names(library.search("sit:chair")), library.search("drink")) == (["desk"], [])
    heights = library.excerpt(MotionRequest(query="sit")).motion.postures[:, 2]
    assert heights[0] > 0.8 > 0.6 > heights[-1]
    assert len(heights) < library.entry("desk").frames - 30


def test_one_of_several_people_is_saved_when_named(tmp_path):
    ann, bob = {"at": [0, 0]}, {"at": [0, 2], "height": 1.9, "script": ["walk to=1,2"]}
    run, library = ahmss.run(scene(tmp_path, ann=ann, bob=bob), rate=10), motions.open_library()
    assert "Choose with --human: ann, bob" in refused(motions.save_run, library, run, "a")
    motions.save_run(library, run, "ann", human="ann")
    assert motions.save_run(library, run, "bob", human="bob").entry.stature == 1.9
    assert names(library.search("walking time_sequence", minimum=100)) == ["bob"]
    np.testing.assert_allclose(
        motions.as_run(library, "bob").postures("performer"), run.postures("bob"), atol=1e-9
    )


def test_an_export_takes_another_rate_and_makes_pictures(say, walk):
    library = motions.open_library()
    motions.save_run(library, walk, "walk")
    given, finer = walk.postures("ann"), motions.as_run(library, "walk", rate=60).postures("performer")
    np.testing.assert_allclose(finer[::2], given, atol=1e-9)
    np.testing.assert_allclose(finer[1::2], (given[1:] + given[:-1]) / 2, atol=0.01)
    assert say("export walk --rate 1 --out a.glb --out a.png --out a.webp").status == 0
    assert Path("a.glb").read_bytes()[:4] == b"glTF"
    with Image.open("a.png") as strip, Image.open("a.webp") as animation:
        assert (np.asarray(strip).std() > 10, animation.n_frames) == (True, int(walk.times[-1]) + 1)


@needs_shared(MOCAP)
def test_real_capture_is_found_by_what_was_computed(say):
    files = MOCAP / "cmu" / "02_01.bvh", MOCAP / "cmu" / "09_01.bvh", MOCAP / "accad" / "Male1_A1_Stand.bvh"
    assert say("import --origin captured", *files).status == 0
    expected = {
        "walking,legs,speed:0.8..1.6": "02_01",
        "running,speed:2..": "09_01",
        "standing": "Male1_A1_Stand",
    }
    for query, name in expected.items():
        assert [each["name"] for each in say("search --minimum 100 --json", query).json()] == [name]


def test_help_loads_neither_numpy_nor_the_database():
    program = "import sys, ahmss.cli.app; print({'numpy', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
