import json
import subprocess
import sys

import numpy as np
import pytest
from scenes import at_desk, line_of, scene

import ahmss


def test_learn_writes_examples_and_says_what_they_are(command, tmp_path):
    path = scene(
        tmp_path,
        {"gap": {"type": "gap", "at": [2, 0], "width": 1}},
        ann={"at": [0, 0], "script": ["walk to=4,0"]},
    )
    status, out, _ = command("learn", path, "--object", "gap", "--out", "mine.yaml")
    assert status == 0 and out.endswith("rows, synthesized\nWrote mine.yaml\n")
    assert "origin: synthesized" in (tmp_path / "work" / "mine.yaml").read_text()


def test_a_run_prints_each_action_as_it_was_written_and_writes_each_file(command, tmp_path):
    path = at_desk(tmp_path / "my scenes", "wait seconds=0.5 while walk to = 0, 0.5")
    status, out, errors = command("run", path, "--rate", 5, "--out", "a b.BVH", "--out", "a.npz")
    first, second, *wrote = out.splitlines()
    assert (status, errors, wrote) == (0, "", ["Wrote a b.BVH", "Wrote a.npz"])
    assert first == "  0.00 to   0.50 s  done     ann: wait seconds=0.5"
    assert second.endswith("done     ann:   while walk to=0,0.5")
    assert sorted(each.name for each in (tmp_path / "work").iterdir()) == ["a b.BVH", "a.npz"]


def test_a_failed_action_exits_1_and_the_run_is_still_written(command, tmp_path):
    path = at_desk(tmp_path, "drink cup", "wait seconds=1")
    status, out, errors = command("run", path, "--json", "--out", "a.npz")
    records = json.loads(out)
    assert (status, [record["status"] for record in records]) == (1, ["failed", "skipped"])
    assert set(records[0]) >= {
        "human",
        "command",
        "action",
        "object",
        "hand",
        "start",
        "end",
        "reason",
        "phases",
    }
    assert "ann could not drink cup: cup is empty" in errors
    assert json.loads(str(np.load("a.npz")["actions"])) == records


def test_a_skipped_step_is_told_with_its_cause(command, tmp_path):
    status, out, errors = command(
        "run", at_desk(tmp_path, {"do": "drink cup", "on_fail": "skip"}), "--rate", 5
    )
    assert status == 0 and "skipped  ann: drink cup" in out
    assert errors.startswith("ann skipped drink cup: cup is empty")


@pytest.mark.parametrize(
    "step",
    [
        "juggle cup",
        "sit sofa",
        "walk speed=fast",
        {"repeat": 2, "steps": [{"choose": ["sit chair", "sit cup"]}]},
    ],
)
def test_actions_refuses_a_script_as_run_does(command, tmp_path, step):
    path = at_desk(tmp_path, "wait seconds=1", step)
    status, out, errors = command("actions", path)
    assert (status, out) == (2, "") and errors == command("run", path)[2]
    with pytest.raises(ahmss.InputError):
        ahmss.actions(path, "chair")


def test_actions_takes_a_script_that_never_ends_as_the_graph_does(command, tmp_path):
    assert command("actions", at_desk(tmp_path, {"repeat": "forever", "steps": ["wait seconds=1"]}))[0] == 0


@pytest.mark.parametrize("line", ["sit chiar", "sit cup"])
def test_a_mistake_in_the_last_line_exits_2_with_the_line_and_the_choices(command, tmp_path, line):
    path = at_desk(tmp_path, "wait seconds=1", line)
    status, out, errors = command("run", path, "--out", "a.npz")
    assert (status, out, list((tmp_path / "work").iterdir())) == (2, "", [])
    assert errors.startswith(f"error: {line_of(path, line)}: ")
    assert "Valid choices: " in errors


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rate", "nan"], "from 1 to 1000"),
        (["--rate", "0"], "from 1 to 1000"),
        (["--rate", "fast"], "--rate"),
        (["--seed", "-1"], "--seed: 'seed' must be at least 0"),
        (["--set", "a=1"], "--set a: unknown key 'a'"),
        (["--out", "a.fbx"], "Valid choices: .amass.npz, .bvh, .glb"),
        (["--out", "missing/a.glb"], "there is no folder"),
        (["--out", "../taken.glb"], "is a folder"),
        (["--out", "n" * 300 + ".glb"], "cannot be written"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_option_exits_2_and_nothing_is_written(command, tmp_path, options, words):
    (tmp_path / "taken.glb").mkdir()
    status, _, errors = command("run", at_desk(tmp_path), "--out", "a.npz", *options)
    assert (status, list((tmp_path / "work").iterdir())) == (2, [])
    assert words in errors


def test_a_bvh_of_nobody_is_refused_before_other_files_are_written(command, tmp_path):
    status, _, errors = command("run", scene(tmp_path), "--out", "a.npz", "--out", "a.bvh")
    assert (status, list((tmp_path / "work").iterdir())) == (2, [])
    assert "no humans" in errors


@pytest.mark.parametrize("name", ["rom", ".", "~no-such-user/a.yaml", "n" * 300], ids=lambda name: name[:9])
def test_an_unknown_scenario_lists_the_shipped_ones(command, name):
    status, _, errors = command("run", name)
    assert status == 2
    assert "room" in errors.partition("Valid choices")[2]


def test_actions_lists_what_an_object_affords(command):
    status, out, _ = command("actions", "room", "cup")
    assert status == 0
    assert "put_down cup onto=OBJECT [at=X,Y] [hand=left|right]" in out.splitlines()
    assert command("actions", "room", "west")[1] == "west affords no action.\n"
    assert command("actions", "room", "cap")[0] == 2
    inert = command("actions", "room")[1].partition("Objects that afford no action: ")[2].splitlines()[0]
    assert "west" in inert.split(", ") and "cup" not in inert.split(", ")


def test_ctrl_c_ends_quietly_with_nothing_written(command, tmp_path, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(type(ahmss.start(at_desk(tmp_path))), "tick", interrupted)
    status, out, errors = command("run", at_desk(tmp_path, "wait seconds=1"), "--out", "a.npz")
    assert (status, out, errors.strip(), list((tmp_path / "work").iterdir())) == (130, "", "", [])


def test_the_same_input_gives_the_same_output_in_another_process(tmp_path):
    path = scene(tmp_path, zoë={"at": [0, 0], "script": ["walk to=1,0"]})
    program = [sys.executable, "-c", "from ahmss.cli.app import main; main()"]
    subprocess.run([*program, "run", path.name, "--rate", "5", "--out", "a.bvh"], cwd=tmp_path, check=True)
    ahmss.run(path, rate=5).save(tmp_path / "b.bvh")
    assert (tmp_path / "a.bvh").read_bytes() == (tmp_path / "b.bvh").read_bytes()
