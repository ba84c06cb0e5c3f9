"""Algorithms that other packages bring, sound and broken."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scenes import scene, write

import ahmss
import ahmss_core
from ahmss_core import SLOT
from ahmss_core.contracts.algorithm import installed_algorithms, load_algorithm

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/ahmss_wipe"
PAGE = ROOT / "docs/reference/plug-in-api.md"
SOUND = """
from ahmss_core.contracts.algorithm import ObjectAlgorithm
from ahmss_core.body.goals import Change

class Mine(ObjectAlgorithm):
    def step(self, time, wrist):
        return Change({"bell.rung": 1.0})
"""
BELL = """
format: 1
state: {rung: 0}
affordances:
  ring:
    phases: [{name: ring, seconds: 0.3, object: {algorithm: mine}}]
"""


@pytest.fixture
def use_packages(monkeypatch):
    def use(folder):
        monkeypatch.syspath_prepend(folder)
        installed_algorithms.cache_clear()

    yield use
    installed_algorithms.cache_clear()
    for module in ("ahmss_wipe", "nod", "first", "second"):
        sys.modules.pop(module, None)


def package(folder, module, source, name="mine"):
    write(folder / f"{module}.py", source)
    write(folder / f"{module}-1.dist-info/METADATA", f"Name: {module}\nVersion: 1\n")
    write(folder / f"{module}-1.dist-info/entry_points.txt", f"[ahmss.algorithms]\n{name} = {module}:Mine\n")
    return folder


def install(project, target):
    offline = ["--offline", "--no-cache", "--no-deps", "--no-build-isolation", "--python", sys.executable]
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", *offline, "--target", target, project], check=True
    )
    return target


def belfry(folder):
    write(folder / "bell.yaml", BELL)
    return scene(
        folder,
        {"bell": {"type": "bell.yaml", "at": [1, 0]}},
        ann={"at": [0, 0], "script": ["ring bell"]},
        bob={"at": [0, 3], "script": ["wait seconds=0.5"]},
    )


def test_the_example_package_installs_and_wipes_and_leaves_ours_untouched(tmp_path, use_packages):
    ours = {name: load_algorithm(name) for name in installed_algorithms()}
    assert "wipe" not in ours
    use_packages(install(EXAMPLE, tmp_path))
    assert {name: load_algorithm(name) for name in installed_algorithms() if name != "wipe"} == ours
    assert Path(sys.modules[load_algorithm("wipe").__module__].__file__).parent == tmp_path

    run = ahmss.run(EXAMPLE / "kitchen.yaml", rate=15)
    assert ahmss.check(run).passed
    spill = run.values("counter", "spill")
    wrist = run.joints("ann").point(f"{run.actions[0].hand}_wrist")[(spill > 0) & (spill < 1)]
    assert spill[-1] == 0
    assert np.linalg.norm(np.diff(wrist, axis=0), axis=1).sum() > 1.2
    assert np.ptp(wrist[:, 2]) < 0.01
    runpy.run_path(EXAMPLE / "test_wipe.py")["test_wipe_keeps_the_contract"]()


def test_the_package_of_the_page_installs_and_passes_its_own_test(tmp_path, use_packages, monkeypatch):
    files = dict(re.findall(r"```\w+ (nodding/\S+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S))
    assert (ROOT / "examples/algorithms/nod.py").read_text(encoding="utf-8").endswith(files["nodding/nod.py"])
    for name, text in files.items():
        write(tmp_path / name, text)
    monkeypatch.chdir(tmp_path)
    use_packages(install(tmp_path / "nodding", tmp_path / "site"))
    runpy.run_path("nodding/test_nod.py")["test_nod_keeps_the_contract"]()
    assert ahmss.run("nodding/greeting.yaml", rate=10).succeeded


def test_the_manual_names_the_whole_api_and_every_stock_algorithm():
    for page, names in ((PAGE, ahmss_core.__all__), (PAGE.with_name("objects.md"), installed_algorithms())):
        text = page.read_text(encoding="utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []


BROKEN = {
    "ZeroDivisionError": "1 / 0",
    "SystemExit": "raise SystemExit(3)",
    "no HumanAlgorithm": "Mine = 7",
    "TypeError": SOUND + "    def __init__(self): pass",
    "KeyError": SOUND + "    def plan(self, cue): {}[1]",
    "not finite": SOUND.replace("1.0", "float('nan')"),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_package_fails_only_the_action_that_needs_it(tmp_path, use_packages, cause):
    use_packages(package(tmp_path, "first", BROKEN[cause]))
    records = {each.human: each for each in ahmss.run(belfry(tmp_path), rate=10).actions}
    assert (records["ann"].status, records["ann"].code) == ("failed", "algorithm")
    assert cause in records["ann"].reason
    assert records["bob"].status == "done"


def test_a_package_cannot_take_a_name_of_ours(tmp_path, use_packages, caplog):
    ours = load_algorithm("ramp")
    use_packages(package(tmp_path, "first", SOUND, name="ramp"))
    assert load_algorithm("ramp") is ours
    assert "first:Mine is ignored" in caplog.text


def test_two_packages_with_one_name_are_both_named(tmp_path, use_packages):
    use_packages(package(package(tmp_path, "first", SOUND), "second", SOUND))
    reasons = [each.reason for each in ahmss.run(belfry(tmp_path), rate=10).actions]
    assert any("first:Mine and second:Mine" in each for each in reasons)


@pytest.mark.parametrize(
    ("value", "breach"),
    [("setattr(self, 'n', getattr(self, 'n', 0) + 0.01) or self.n", "opposite order"), ("2.0", "0 to 1")],
)
def test_the_contract_finds_a_breach(tmp_path, use_packages, value, breach):
    use_packages(package(tmp_path, "first", SOUND.replace("1.0", value)))
    with pytest.raises(AssertionError, match=breach):
        ahmss.contract.check("mine", belfry(tmp_path))


def test_the_example_algorithm_nods(tmp_path, use_packages):
    source = (ROOT / "examples/algorithms/nod.py").read_text()
    use_packages(package(tmp_path, "first", f"{source}\nMine = Nod\n"))
    phase = "{name: nod, seconds: 1, human: {algorithm: mine}, weights: {head: 9}}"
    write(tmp_path / "bust.yaml", f"format: 1\naffordances:\n  salute:\n    phases: [{phase}]\n")
    things = {"bust": {"type": "bust.yaml", "at": [1, 0]}}
    run = ahmss.run(scene(tmp_path, things, ann={"at": [0, 0], "script": ["salute bust"]}), rate=20)
    pitch = run.postures("ann")[:, SLOT["head"]][:, 1]
    assert run.succeeded
    assert pitch.max() - pitch[0] > 0.25
