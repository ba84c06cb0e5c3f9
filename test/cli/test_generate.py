"""Data sets: the same files however they were made, and nothing lost or mixed."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from data_set import files_in, kill_after
from scenes import scene, write
from typer.testing import CliRunner

import ahmss
from ahmss.cli.app import app
from ahmss.data_sets.workers import map_seeds

ERRAND = """format: 1
humans:
  ann:
    body: {choice: [woman_p5, woman_p95, man_p5, man_p95]}
    at: [{uniform: [-0.5, 0.5]}, 0]
    script: ["walk to=1,0"]
"""
GENERATE = shlex.split("generate errand.yaml --out errands --count 3 --format npz --format bvh --rate 10")
REPLAY = shlex.split("run errands/runs/000002/scenario.yaml --rate 10 --out again.npz")
SETTINGS = {"formats": ["npz", "bvh"], "rate": 10}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The folder in which the data set was generated."""
    folder = tmp_path_factory.mktemp("made")
    write(folder / "errand.yaml", ERRAND)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = CliRunner().invoke(app, [*GENERATE, "--workers", "1"])
    assert result.exit_code == 0, result.output
    assert "3 of 3 runs" in result.output
    return folder


@pytest.fixture
def copy(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "copy"))
    return Path("errands")


def test_runs_differ_and_each_replays_from_where_it_is_stored(copy):
    runs = json.loads((copy / "manifest.json").read_text())["runs"]
    assert len({run["files"]["run.npz"]["sha256"] for run in runs}) == 3
    assert CliRunner().invoke(app, REPLAY).exit_code == 0
    assert Path("again.npz").read_bytes() == (copy / "runs/000002/run.npz").read_bytes()


def test_two_workers_that_are_killed_and_resumed_make_the_same_files(copy):
    wanted = files_in(copy)
    shutil.rmtree(copy)
    process = subprocess.Popen([Path(sys.executable).with_name("ahmss"), *GENERATE, "--workers", "2"])
    kill_after(process, copy, 1)
    assert process.returncode == -signal.SIGKILL
    kept = {path: path.stat().st_mtime_ns for path in copy.glob("runs/*/result.json")}
    (copy / "runs/000002").mkdir(exist_ok=True)
    (copy / "runs/000002/run.npz").write_bytes(b"cut short")
    kept.pop(copy / "runs/000002/result.json", None)
    ahmss.generate("errand.yaml", copy, 3, workers=1, **SETTINGS)
    assert files_in(copy) == wanted
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_folders_merge_by_copying(copy):
    wanted = files_in(copy)
    ahmss.generate("errand.yaml", "other", 0, **SETTINGS)
    Path("other/runs").mkdir()
    (copy / "runs/000001").rename("other/runs/000001")
    shutil.copytree("other", copy, dirs_exist_ok=True)
    ahmss.generate("errand.yaml", copy, 0, **SETTINGS)
    assert files_in(copy) == wanted


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"rate": 20}, "rate 10.0, not 20.0"),
        ({"formats": ["npz"]}, "formats"),
        ({"overrides": {"humans.ann.pace": 1}}, "another scenario"),
        ({"formats": ["npy"]}, "Did you mean 'npz'"),
        ({"overrides": ["humans.ann.script=[fly]"]}, "unknown action"),
        ({"rate": float("nan")}, "the rate must be"),
        ({"workers": 0}, "'workers' must be"),
    ],
)
def test_another_recipe_or_a_mistake_changes_nothing(copy, change, complaint):
    before = files_in(copy)
    with pytest.raises(ahmss.InputError, match=complaint):
        ahmss.generate("errand.yaml", copy, 4, **SETTINGS | change)
    assert files_in(copy) == before


def test_a_copied_run_of_another_recipe_and_a_folder_of_other_things_are_refused(copy):
    ahmss.generate("errand.yaml", "other", 0, rate=20)
    shutil.copytree(copy / "runs", "other/runs")
    with pytest.raises(ahmss.InputError, match=r"result\.json: was made with"):
        ahmss.generate("errand.yaml", "other", 0, rate=20)
    with pytest.raises(ahmss.InputError, match="is no data set"):
        ahmss.generate("errand.yaml", ".", 1)


def test_failures_have_causes_and_own_files_are_followed(tmp_path):
    body = write(tmp_path / "kim.yaml", "format: 1\nheight: 1.6\n")
    person = {"at": {"choice": [[0, 0], [2, 0]]}, "body": "kim.yaml", "script": ["walk to=2,0"]}
    path, out = scene(tmp_path, {"table": {"type": "table", "at": [2, 0]}}, kim=person), tmp_path / "out"
    manifest = ahmss.generate(path, out, 6, formats=[], rate=2, workers=1)
    runs = {run.status: run for run in manifest.failures}
    assert "stands inside table" in runs["invalid"].causes[0]
    assert "kim could not walk to=2,0" in runs["failed"].causes[0]
    replayed = ahmss.load(out / runs["failed"].folder / "scenario.yaml")
    assert replayed.world.scene.humans["kim"].body.height == 1.6
    varied = ahmss.load(path, runs["failed"].seed, ["humans.kim.looks=varied"])
    assert replayed.world.scene.humans["kim"].looks == varied.world.scene.humans["kim"].looks
    write(body, "format: 1\nheight: 1.7\n")
    with pytest.raises(ahmss.InputError, match="other files that it names"):
        ahmss.generate(path, out, 6, formats=[], rate=2)


def test_a_worker_that_dies_or_raises_loses_only_its_seed():
    def work(seed):
        return signal.raise_signal(signal.SIGKILL) if seed == 1 else 6 // (seed - 2)

    made = dict(map_seeds(work, range(4), 1))
    assert (made[0], made[3]) == (-3, 6)
    assert "died" in made[1]
    assert "ZeroDivisionError" in made[2]
