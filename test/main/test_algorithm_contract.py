"""What main and the graph rely on, for every installed algorithm, on the tasks that stock objects give it."""

from collections import defaultdict

import numpy as np
import pytest
from scenes import finish, scene

import ahmss
from ahmss_core.algorithm import HumanAlgorithm, ObjectAlgorithm, installed_algorithms, load_algorithm
from ahmss_core.goals import Change, Proposal
from ahmss_core.host import LocalHost
from ahmss_main.engine import MainEngine

OBJECTS = {
    "door": {"type": "door", "at": [1, 0]},
    "table": {"type": "table", "at": [1, 6]},
    "cup": {"type": "cup", "rests_on": "table", "at": [0.7, 6], "state": {"level": 1}},
    "chair": {"type": "chair", "at": [0, -6]},
}
PEOPLE = {
    "ann": {"at": [0, 0], "script": ["open door"]},
    "bob": {"at": [0.2, 6], "script": ["drink cup"]},
    "cat": {"seated_on": "chair", "script": ["stand_up chair"]},
}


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

    engine = MainEngine(ahmss.load(scene(tmp_path_factory.mktemp("uses"), OBJECTS, **PEOPLE)), 4, connect)
    finish(engine)
    assert [record.reason for record in engine.records] == [""] * 3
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
