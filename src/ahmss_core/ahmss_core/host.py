"""Main talks to each algorithm through a Host: in this process, or in a lifecycle node."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import isfinite
from typing import NamedTuple, Protocol

from ahmss_core.algorithm import Algorithm, HumanAlgorithm, ObjectAlgorithm, installed_algorithms
from ahmss_core.arrays import Array
from ahmss_core.errors import ActionFailed, unknown_name
from ahmss_core.goals import Change, Fault, Proposal
from ahmss_core.planning import Alternatives, Cue, Requirement, Route, Task
from ahmss_core.spatial import Pose

Answer = Proposal | Change | Fault


class Query(NamedTuple):
    """One instance's step. A human algorithm reads the posture, and an object algorithm the wrist."""

    instance: int
    time: float
    posture: Array
    wrist: Pose = Pose()


class Host(Protocol):
    """Runs every instance of one algorithm. Planning calls raise ActionFailed; the others never raise."""

    def activate(self) -> None:
        """Called before any other call, and again after `deactivate`. It may raise ActionFailed."""

    def deactivate(self) -> None: ...

    def require(self, task: Task) -> Requirement: ...

    def route(self, task: Task, alternatives: Alternatives) -> Route: ...

    def start(self, instance: int, task: Task, cue: Cue) -> None: ...

    def stop(self, instance: int) -> None: ...

    def step(self, request: int, queries: Sequence[Query]) -> Callable[[], list[Answer]]:
        """Send the queries, and return what waits for the answers, so that hosts work side by side.

        `request` is different on each call. A retry names the same one, and must not step again.
        """


class LocalHost:
    """Runs the algorithm in this process. Whatever goes wrong inside it fails only its own action."""

    def __init__(self, algorithm: type[Algorithm]) -> None:
        self._algorithm = algorithm
        self._instances: dict[int, Algorithm] = {}

    @classmethod
    def named(cls, name: str) -> "LocalHost":
        if name not in installed_algorithms():
            raise ActionFailed("algorithm", unknown_name("algorithm", name, installed_algorithms()))
        return cls(installed_algorithms()[name].load())

    def activate(self) -> None:
        pass

    def deactivate(self) -> None:
        self._instances.clear()

    def require(self, task: Task) -> Requirement:
        with self._guarded():
            return self._human(task).require()

    def route(self, task: Task, alternatives: Alternatives) -> Route:
        with self._guarded():
            return self._human(task).route(alternatives)

    def start(self, instance: int, task: Task, cue: Cue) -> None:
        with self._guarded():
            algorithm = self._algorithm(task)
            algorithm.plan(cue)
        self._instances[instance] = algorithm

    def stop(self, instance: int) -> None:
        self._instances.pop(instance, None)

    def step(self, request: int, queries: Sequence[Query]) -> Callable[[], list[Answer]]:
        answers = [self._answer(query) for query in queries]
        return lambda: answers

    def _answer(self, query: Query) -> Answer:
        algorithm = self._instances.get(query.instance)
        try:
            if isinstance(algorithm, HumanAlgorithm):
                proposal = algorithm.step(query.time, query.posture)
                if isfinite(proposal.posture @ proposal.posture):
                    return proposal
            elif isinstance(algorithm, ObjectAlgorithm):
                change = algorithm.step(query.time, query.wrist)
                if isfinite(sum(change.values.values())):
                    return change
            else:
                return Fault(f"{self._algorithm.__name__} has lost the plan for this phase")
        except Exception as error:
            return Fault(self._blame(error))
        return Fault(f"{self._algorithm.__name__} returned a number that is not finite")

    def _human(self, task: Task) -> HumanAlgorithm:
        algorithm = self._algorithm(task)
        if not isinstance(algorithm, HumanAlgorithm):
            raise ActionFailed("algorithm", f"{self._algorithm.__name__} moves objects, not people")
        return algorithm

    def _blame(self, error: Exception) -> str:
        return f"{self._algorithm.__name__} raised {type(error).__name__}: {error}"

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except ActionFailed:
            raise
        except Exception as error:
            raise ActionFailed("algorithm", self._blame(error)) from error
