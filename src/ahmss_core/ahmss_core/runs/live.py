"""Plays an engine by the wall clock, while front ends on other threads command it."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue
from threading import Event, RLock, Thread
from time import monotonic
from typing import Self

from ahmss_core.errors import InputError
from ahmss_core.runs.engine import Engine
from ahmss_core.scene.world import World

LEAD, MOST_LEAD = 0.5, 60.0  # seconds
MOST_BEHIND = 0.25  # seconds; a longer stall is not made up for
POLL = 0.05
TURN = 1e-3  # seconds that a thread keeps the interpreter; showing a frame takes several turns


class Live:
    """Plays inside a `with` block. The clock decides only when a frame is shown, never what is in it.

    A tick that plans takes many frames' time. So one thread makes frames up to `lead` seconds early, and
    another hands them to the listeners on time. Commands and live input show that much later.
    """

    def __init__(self, engine: Engine, lead: float = LEAD) -> None:
        if not 0.0 <= lead <= MOST_LEAD:
            raise InputError(f"the lead must be from 0 to {MOST_LEAD:g} seconds, not {lead:g}")
        self.running = True
        """If false, only the front end's own calls of `tick` advance the engine."""
        self.listeners: list[Callable[[World], None]] = []
        self._engine, self._lock, self._closed = engine, RLock(), Event()
        self._made: Queue[World] = Queue(max(round(lead * engine.rate), 1))
        self._error: Exception | None = None
        self._threads = [
            Thread(target=self._guarded, args=[each], daemon=True) for each in (self._make, self._show)
        ]

    def __enter__(self) -> Self:
        gc.freeze()  # or a collection would go through every loaded library, and hold both threads up
        self._usual_turn = sys.getswitchinterval()
        sys.setswitchinterval(min(self._usual_turn, TURN))
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Raises what the engine or a listener has raised, which also ended the playing."""
        self._closed.set()
        for thread in self._threads:
            thread.join()
        gc.unfreeze()
        sys.setswitchinterval(self._usual_turn)
        if self._error:
            raise self._error

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        """Lend the engine between two ticks."""
        with self._lock:
            yield self._engine

    @contextmanager
    def engine_if_free(self) -> Iterator[Engine | None]:
        """Lend the engine, or None while it is busy, to a thread that must not wait for a plan."""
        free = self._lock.acquire(timeout=1e-3)
        try:
            yield self._engine if free else None
        finally:
            if free:
                self._lock.release()

    def tick(self) -> World:
        """Make a frame and show it at once, outside the `with` block."""
        return self.tell(self.advance())

    def advance(self) -> World:
        """Make a frame without showing it."""
        with self.engine() as engine:
            return engine.tick()

    def tell(self, world: World) -> World:
        """Hand a frame to every listener, and return it."""
        for listener in list(self.listeners):
            listener(world)
        return world

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._error = error
            self._closed.set()

    def _make(self) -> None:
        world = None
        # It always waits a little, or no other thread would get the lock.
        while not self._closed.wait(1e-4 if self.running else POLL):
            world = world or (self.advance() if self.running else None)
            with suppress(Full):
                if world:
                    self._made.put(world, timeout=POLL)
                world = None

    def _show(self) -> None:
        while self.running and not self._made.full() and not self._closed.wait(1e-3):
            pass
        due = monotonic()
        while not self._closed.wait(due - monotonic()):
            with suppress(Empty):
                world = self._made.get(timeout=POLL)
                self.tell(world)
                due = max(due + 1.0 / self._engine.rate, monotonic() - MOST_BEHIND)
