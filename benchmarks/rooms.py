"""Plays the shipped room's script in generated rooms, and counts those that pass the check.

python benchmarks/rooms.py --seeds 0:99 --jobs 2

A refusal is a miss. Tune only on seeds below 1000. room_generator.py says what varies.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from room_generator import generate

import ahmss
from ahmss.quality import Figure
from ahmss_core.runs.recording import Recording


@dataclass(frozen=True)
class Miss:
    """`kind` is a figure's name, or the action that failed and its code."""

    seed: int
    kind: str
    text: str
    time: float | None = None
    phases: str = ""
    value: float | None = None

    def __str__(self) -> str:
        when = "" if self.time is None else f" at {self.time:.2f} s"
        during = f" [{self.phases}]" if self.phases else ""
        return f"seed {self.seed}: {self.kind}{when}{during}: {self.text}"


class Kind(NamedTuple):
    """Says what is generated, by its noun, its generator and the benchmark's description."""

    noun: str
    generate: Callable[[int], str]
    description: str


ROOMS = Kind("room", generate, __doc__)


def misses_in(seed: int, folder: Path, kind: Kind = ROOMS) -> list[Miss]:
    path = folder / f"{kind.noun}_{seed}.yaml"
    path.write_text(kind.generate(seed), encoding="utf-8")
    try:
        run = ahmss.run(path)
    except Exception as error:  # a refusal or a crash costs one room, not the whole count
        return [Miss(seed, type(error).__name__, str(error))]
    report = ahmss.check(run)
    failed = [Miss(seed, f"{one.action} failed ({one.code})", one.reason, one.end) for one in report.failures]
    return failed + [_broken(seed, figure, run) for figure in report.broken]


def _broken(seed: int, figure: Figure, run: Recording) -> Miss:
    phases = [
        f"{action.action} {action.object}: {phase.name}"
        for action in run.actions
        for phase in action.phases
        if figure.time is not None and phase.start <= figure.time <= phase.end
    ]
    text = f"{figure.value:.2f} {figure.unit}, limit {figure.limit:g}; {figure.detail}"
    return Miss(seed, figure.name, text, figure.time, ", ".join(phases), figure.value)


def seed_range(text: str) -> range:
    first, last = map(int, text.split(":"))
    if not 0 <= first <= last:
        raise ValueError(text)
    return range(first, last + 1)


def main(arguments: list[str] | None = None, kind: Kind = ROOMS) -> None:
    parser = argparse.ArgumentParser(description=kind.description.splitlines()[0])
    parser.add_argument(
        "--seeds", type=seed_range, default="0:99", metavar="FIRST:LAST", help="both included"
    )
    parser.add_argument("--jobs", type=int, default=1, help=f"{kind.noun}s to play at once")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the scenario files here")
    options = parser.parse_args(arguments)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")

    misses: list[Miss] = []
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        play = partial(misses_in, folder=folder, kind=kind)
        each = stack.enter_context(ProcessPoolExecutor(options.jobs)).map if options.jobs > 1 else map
        for found in each(play, options.seeds):
            misses += found
            if found and not options.json:
                print(*found, sep="\n", flush=True)

    tally = Counter(
        name for _, name in dict.fromkeys((miss.seed, miss.kind) for miss in misses)
    ).most_common()
    rooms = len(options.seeds)
    passed = rooms - len({miss.seed for miss in misses})
    if options.json:
        summary = {
            f"{kind.noun}s": rooms,
            "passed": passed,
            "tally": dict(tally),
            "misses": list(map(asdict, misses)),
        }
        print(json.dumps(summary, indent=2))
        return
    for name, count in tally:
        print(f"{count:5} {name}")
    print(f"{passed} of {rooms} {kind.noun}s pass the check.")


if __name__ == "__main__":
    main()
