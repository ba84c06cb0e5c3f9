"""Plays ordinary chores, counts those that pass the check, and times the planning of each action.

python benchmarks/chores.py [--seeds 0:19] [--jobs 2] [--layouts FILE.py] [CHORE ...]

A seed picks the furniture's sizes, the way that the room faces, and one of four bodies. Planning is the CPU
time of all the plans of one action, with its approach and its rejected tries. The target is a median of 100
ms, and at most 1 s. A plain reach spends about a third each on its route, its tracks and its validation. The
longest plans are those in which validation rejects one way after another, since each repeats the search.
"""

import argparse
import runpy
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import yaml
from rooms import seed_range

import ahmss
from ahmss_main.planning.planner import plan
from ahmss_main.planning.request import PlanRequest


class Trial(NamedTuple):
    """Says what went wrong, if anything, and how many seconds of CPU went into planning each action."""

    miss: str
    planning: dict[str, float]


@cache
def _layouts(path: Path) -> dict[str, Any]:
    return runpy.run_path(str(path))


def play(path: Path, chore_and_seed: tuple[str, int]) -> Trial:
    """Play one trial. An action's time is that of all its plans, with its approach and its failed tries."""
    planning: dict[str, float] = defaultdict(float)
    actions = []

    def timed(request: PlanRequest, *rest: Any) -> Any:
        started, action = process_time(), request.context.intents[0].action
        if not any(each is action for each in actions):
            actions.append(action)
        outcome = plan(request, *rest)
        number = next(index for index, each in enumerate(actions) if each is action)
        planning[f"{action.name} {action.object} ({number + 1})"] += process_time() - started
        return outcome

    with TemporaryDirectory() as folder, patch("ahmss_main.scheduling.scheduler.plan", timed):
        file = Path(folder, "chore.yaml")
        file.write_text(yaml.safe_dump(_layouts(path)["scenario"](*chore_and_seed)), encoding="utf-8")
        run = ahmss.run(file, rate=30)
    undone = [f"{each.command}: {each.reason}" for each in run.actions if each.status != "done"]
    broken = [
        f"{each.name} is {each.value:.1f} {each.unit} at {each.time or 0:.1f} s: {each.detail}"
        for each in ([] if undone else ahmss.check(run).broken)
    ]
    return Trial("; ".join(undone[:1] + broken), planning)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chores", nargs="*", help="by default, all")
    parser.add_argument("--seeds", type=seed_range, default="0:3", metavar="FIRST:LAST", help="both included")
    parser.add_argument("--jobs", type=int, default=1, help="trials to play at once")
    parser.add_argument(
        "--layouts",
        type=Path,
        default=Path(__file__).with_name("chore_layouts.py"),
        help="a Python file with TASKS and scenario(name, seed)",
    )
    options = parser.parse_args(arguments)

    trials = list(product(options.chores or _layouts(options.layouts)["TASKS"], options.seeds))
    passed, times = 0, []
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(play, options.layouts), trials)
        for (chore, seed), (miss, planning) in zip(trials, results, strict=True):
            times += [(seconds, f"{chore} {seed}, {action}") for action, seconds in planning.items()]
            passed += not miss
            if miss:
                print(f"{chore} {seed}: {miss}", flush=True)
    median, most = np.percentile([seconds for seconds, _ in times], (50, 99)) * 1000
    longest, which = max(times)
    print(f"{passed} of {len(trials)} trials pass the check.")
    print(
        f"Planning {len(times)} actions: median {median:.0f} ms, 99% within {most:.0f} ms, "
        f"longest {longest * 1000:.0f} ms ({which})."
    )


if __name__ == "__main__":
    main()
