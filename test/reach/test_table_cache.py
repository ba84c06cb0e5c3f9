"""The cache never hands back what it should not, and never stops a table from being made."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import numpy as np
import pytest
from reach_tools import BODY

from ahmss.reach import TableSpec
from ahmss_algorithms.plugins.reach_table import TableSettings
from ahmss_algorithms.reach_tables import cache, pruning
from ahmss_algorithms.reach_tables.arm import Arm
from ahmss_algorithms.reach_tables.table import ArmTable

GOOD = np.arange(5000.0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "tables"))
    return tmp_path / "tables"


def made_again():
    made = []
    assert np.array_equal(cache.cached("key", lambda: made.append(1) or {"values": GOOD})["values"], GOOD)
    return bool(made)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "one byte": lambda path: path.write_bytes(path.read_bytes()[:9000] + b"\x07" + path.read_bytes()[9001:]),
    "other version": lambda path: np.savez(path, format=["0 key", "values"], values=GOOD + 1),
    "lacks an array": lambda path: np.savez(path, format=["1 key", "values"]),
    "needs unpickling": lambda path: np.savez(path, format=["1 key", "values"], values=GOOD.astype(object)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_made_again_once(folder, damage):
    assert [made_again(), made_again()] == [True, False]
    DAMAGE[damage](*folder.iterdir())
    assert [made_again(), made_again()] == [True, False]


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file in the folder's place")
    assert [made_again(), made_again()] == [True, True]


def test_two_builders_at_once_leave_one_whole_file(folder):
    both_building = Barrier(2, timeout=20)

    def build(_):
        return cache.cached("key", lambda: {"values": GOOD + 0 * both_building.wait()})["values"]

    with ThreadPoolExecutor(2) as pool:
        assert all(np.array_equal(each, GOOD) for each in pool.map(build, range(2)))
    assert len(list(folder.iterdir())) == 1
    assert not made_again()


def test_the_folder_does_not_grow_without_end(folder):
    for number in range(cache.FILES_KEPT + 3):
        cache.cached(str(number), lambda: {"values": GOOD[:1]})
    assert len(list(folder.iterdir())) == cache.FILES_KEPT


def test_all_that_shapes_a_table_is_in_its_key(monkeypatch):
    arm, spec = Arm.of(BODY), TableSpec(inches=8)
    longer = Arm.of(replace(BODY, offsets=BODY.offsets | {"left_elbow": (0.0, 0.0, -0.3)}))
    tables = [
        ArmTable(arm, spec),
        ArmTable(longer, spec),
        ArmTable(Arm.of(replace(BODY, upper=0.9 * BODY.upper)), spec),
        ArmTable(arm, TableSpec(inches=8, prune="strength")),
        ArmTable(arm, spec, np.zeros((2, 9))),
    ]
    assert np.array_equal(ArmTable(arm, spec).entries, tables[0].entries)
    assert ArmTable(arm, TableSettings(inches=8)).key == tables[0].key
    monkeypatch.setattr(pruning, "NEUTRAL", pruning.NEUTRAL + 0.1)
    assert len({each.key for each in [*tables, ArmTable(arm, spec)]}) == 6


def test_importing_the_algorithms_builds_nothing_and_loads_no_learning_library(folder):
    code = "import sys, ahmss_algorithms.plugins.follow_trackers; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False, timeout=60).returncode == 0
    assert not folder.exists()
