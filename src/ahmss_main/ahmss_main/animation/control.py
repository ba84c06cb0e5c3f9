"""The algorithm controller: an algorithm is active only while something has need of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from ahmss_core.contracts.host import Answer, Host, Query
from ahmss_core.contracts.planning import Halt, PhaseTiming, Task
from ahmss_core.contracts.track import Track
from ahmss_main.commands.motions import Motions


class Instance(NamedTuple):
    algorithm: str
    number: int


class AlgorithmControl:
    def __init__(self, connect: Callable[[str], Host], motions: Motions) -> None:
        self._connect, self.motions = connect, motions
        self._hosts: dict[str, Host] = {}
        self._active: set[str] = set()
        self._running: Counter[str] = Counter()
        self._numbers = count(1)
        self._requests = count(1)

    def host(self, algorithm: str) -> Host:
        """Activate it if need be. It stays active at least until `changing` ends."""
        if algorithm not in self._hosts:
            self._hosts[algorithm] = self._connect(algorithm)
        if algorithm not in self._active:
            self._hosts[algorithm].activate()
            self._active.add(algorithm)
        return self._hosts[algorithm]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Plan, start and stop inside this. What has no instance left at its end is deactivated."""
        try:
            yield
        finally:
            for algorithm in sorted(self._active):
                if not self._running[algorithm]:
                    self._active.remove(algorithm)
                    self._hosts[algorithm].deactivate()

    def start(self, algorithm: str, task: Task, timing: PhaseTiming, track: Track | None = None) -> Instance:
        """Start a planned phase. An object algorithm has no track."""
        instance = Instance(algorithm, next(self._numbers))
        self.host(algorithm).start(instance.number, task, timing, track)
        self._running[algorithm] += 1
        return instance

    def halt(self, instance: Instance, time: float) -> Halt | None:
        return self._hosts[instance.algorithm].halt(instance.number, time)

    def stop(self, instance: Instance) -> None:
        self._running[instance.algorithm] -= 1
        self._hosts[instance.algorithm].stop(instance.number)

    def step(self, queries: Sequence[tuple[str, Query]]) -> list[Answer]:
        """Send one request to each algorithm, with all its queries. Return the answers in the same order."""
        batches: dict[str, list[Query]] = {}
        for algorithm, query in queries:
            batches.setdefault(algorithm, []).append(query)
        request = next(self._requests)
        waits = {name: self._hosts[name].step(request, batch) for name, batch in batches.items()}
        answers = {name: iter(wait()) for name, wait in waits.items()}
        return [next(answers[algorithm]) for algorithm, _ in queries]
