"""What main and the graph rely on, for every installed algorithm, on the tasks that stock objects give it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from scenes import finish, scene, write

import ahmss
from ahmss.paths import CONFIG
from ahmss_core.algorithm import HumanAlgorithm, ObjectAlgorithm, installed_algorithms, load_algorithm
from ahmss_core.goals import Change, Proposal
from ahmss_core.host import LocalHost
from ahmss_main.engine import MainEngine

OBJECTS = {
    "door": {"type": "door", "at": [1, 0]},
    "table": {"type": "table", "at": [1, 6]},
    "cup": {"type": "cup", "rests_on": "table", "at": [0.7, 6], "state": {"level": 1}},
    "chair": {"type": "chair", "at": [0, -6]},
    "gap": {"type": "gap", "at": [1.5, 18]},
    "stand": {"type": "table", "at": [1, 12], "heading": 180},
    "tv": {"type": "tv_by_table.yaml", "rests_on": "stand", "at": [0.8, 12]},
}
PEOPLE = {
    "ann": {"at": [0, 0], "script": ["open door"]},
    "bob": {"at": [0.2, 6], "script": ["drink cup"]},
    "cat": {"seated_on": "chair", "script": ["stand_up chair"]},
    "tom": {"at": [0.2, 12], "script": ["turn_on tv"]},
    "eve": {"at": [0, 18], "script": ["pass_through gap"]},
    "ida": {"at": [0, 24], "script": ["steer seconds=0.1 while wave 3,24 seconds=1.5"]},
    "una": {"at": [0, -12], "script": ["track"]},
}
TRACKS = {"una": {"right_palm": np.array([(t, 0.3, t - 12.3, 1.1, 1, 0, 0, 0) for t in (0.0, 0.2)])}}


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    """By algorithm: each instance's task and cue, and the queries that it was sent."""
    found = defaultdict(dict)

    def connect(name):
        class Noting(LocalHost):
            def start(self, instance, task, cue):
                super().start(instance, task, cue)
                found[name][instance] = (task, cue, [])

            def step(self, request, queries):
                for query in queries:
                    found[name][query.instance][2].append(query)
                return super().step(request, queries)

        return Noting(load_algorithm(name))

    folder, tv = tmp_path_factory.mktemp("uses"), (CONFIG / "objects/tv.yaml").read_text(encoding="utf-8")
    write(folder / "tv_by_table.yaml", tv.replace("keyframe", "reach_table"))
    engine = MainEngine(replace(ahmss.load(scene(folder, OBJECTS, **PEOPLE)), tracks=TRACKS), 4, connect)
    finish(engine)
    assert {record.status for record in engine.records} == {"done"}
    return found


def as_plain(answer):
    return answer._replace(posture=answer.posture.tolist()) if isinstance(answer, Proposal) else answer


@pytest.mark.parametrize("name", sorted(installed_algorithms()))
def test_an_algorithm_keeps_the_contract(uses, name):
    algorithm = load_algorithm(name)
    moves_people = issubclass(algorithm, HumanAlgorithm)
    assert moves_people != issubclass(algorithm, ObjectAlgorithm)
    assert algorithm.Settings.model_config["extra"] == "forbid"
    assert uses[name], f"add a use of {name} to this test's scene"
    for task, cue, queries in uses[name].values():
        before, answers = task.person.posture.copy(), []
        outside = [
            query._replace(time=t) for query in queries[:1] for t in (cue.start - 0.01, cue.end + 0.01)
        ]
        queries = queries + outside
        # A fresh instance, asked in the opposite order, must answer the same.
        for order in (1, -1):
            host = LocalHost(algorithm)
            host.start(0, task, cue)
            answers.append(
                host.step(0, [query._replace(instance=0) for query in queries[::order]])()[::order]
            )
        assert [*map(as_plain, answers[0])] == [*map(as_plain, answers[1])]
        for answer in answers[0]:
            assert isinstance(answer, Proposal if moves_people else Change), answer
            shares = [answer.strength] if moves_people else answer.values.values()
            assert all(-1e-9 <= share <= 1 + 1e-9 for share in shares)
            assert not moves_people or len(answer.feet) in (0, 2)
        assert np.array_equal(task.person.posture, before)
