"""The shipped office: what is skipped and why, the longest wait, the check, and what the run costs.

python benchmarks/office.py --seeds 1:3

Each seed is one day of three people. The target is that no action fails and the day passes the check.
"""

import argparse
import json
import re
import resource
from collections import Counter
from time import process_time

import yaml
from rooms import seed_range

import ahmss
from ahmss_core.runs.recording import YIELDING, Recording


def outcome(seed: int, seconds: float, rate: float) -> dict:
    began = process_time()
    run = ahmss.run("office", seed, {"duration": seconds}, rate=rate)
    ran, megabytes = process_time(), _peak_megabytes()
    report = ahmss.check(run)
    checked = process_time()
    waits = [
        (float(phase.end - phase.start), each)
        for each in run.actions
        for phase in each.phases
        if phase.name == YIELDING
    ]
    longest, waiter = max(waits, key=lambda pair: pair[0], default=(0.0, None))
    names = re.compile(rf"\b({'|'.join(run.scene.humans)})\b")
    skipped = (each for each in run.actions if each.status == "skipped")
    return {
        "seed": seed,
        "actions": dict(Counter(each.status for each in run.actions)),
        "skipped": dict(
            Counter(names.sub("someone", re.split(r"[.,] ", each.reason)[0]) for each in skipped)
        ),
        "longest_wait": round(longest, 1),
        "waiter": waiter and f"{waiter.human}, {waiter.command}, at {waiter.start:.1f} s",
        "share_waiting": round(sum(wait for wait, _ in waits) / seconds / len(run.scene.humans), 3),
        "broken": list(map(str, report.broken)),
        "stretches_past_a_limit": _stretches_past_a_limit(run) if report.broken else [],
        "cpu_seconds": {"run": round(ran - began), "check": round(checked - ran)},
        "peak_megabytes": {"run": megabytes, "check": _peak_megabytes()},
    }


def _stretches_past_a_limit(run: Recording) -> list[str]:
    """The check tells only the worst of each figure, so each minute is checked by itself too."""
    size = round(60 * run.rate)
    minutes = (run.frames[first : first + size + 1] for first in range(0, len(run.frames) - 1, size))
    return [
        f"{each.name} {each.value:.1f} at {each.time:.1f} s, {each.human}: {each.detail}"
        for frames in minutes
        for each in ahmss.check(Recording(run.rate, frames, run.actions)).broken
    ]


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=seed_range, default="1:1", metavar="FIRST:LAST", help="both included")
    parser.add_argument("--seconds", type=float, default=1200.0, help="of scene time")
    parser.add_argument("--rate", type=float, default=60.0, help="frames a second")
    parser.add_argument("--json", action="store_true", help="print one JSON list instead")
    options = parser.parse_args(arguments)

    outcomes = [outcome(seed, options.seconds, options.rate) for seed in options.seeds]
    print(json.dumps(outcomes, indent=2) if options.json else yaml.safe_dump(outcomes, sort_keys=False))


if __name__ == "__main__":
    main()
