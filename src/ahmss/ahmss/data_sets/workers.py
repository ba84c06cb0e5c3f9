"""This module runs worker processes, each on one seed at a time, so one that dies loses only that."""

import os
import signal
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Thread
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

Made = TypeVar("Made")
# The workers fill the cores already, and the number of threads may change a sum's rounding.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def map_seeds(
    work: Callable[[int], Made], seeds: Iterable[int], workers: int
) -> Generator[tuple[int, Made | str], None, None]:
    """Yield each seed with what was made of it, or else with why nothing was. Closing it ends the workers."""
    # A pool breaks as a whole, so each worker is a pool of its own.
    busy: dict[Future[Made], tuple[int, ProcessPoolExecutor]] = {}
    idle: list[ProcessPoolExecutor] = []
    waiting = iter(seeds)
    try:
        while True:
            while len(busy) < workers and (seed := next(waiting, None)) is not None:
                worker = idle.pop() if idle else _new_worker()
                try:
                    busy[worker.submit(work, seed)] = seed, worker
                except BrokenProcessPool:  # it died between two seeds
                    worker = _new_worker()
                    busy[worker.submit(work, seed)] = seed, worker
            if not busy:
                return
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                seed, worker = busy.pop(future)
                idle.append(worker)
                error = future.exception()
                yield seed, future.result() if error is None else _cause(error)
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(kill_workers=True)


def _cause(error: BaseException) -> str:
    if isinstance(error, BrokenProcessPool):
        return "its worker died: it was killed, ran out of memory, or crashed"
    return f"{type(error).__name__}: {error}"


def _new_worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, initializer=_serve_only, initargs=(os.getpid(),), env=ONE_THREAD)


def _serve_only(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
