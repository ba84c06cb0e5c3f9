"""The peak memory of `ahmss check` on the office, for runs of several lengths.

python benchmarks/check_memory.py --minutes 1 5 20

Each length gets a process of its own. The command fails if the longest takes much more than the shortest.
"""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from time import process_time

import ahmss

MOST_GROWTH = 1.25  # the planners' caches fill over the first minutes


def measure(minutes: float) -> tuple[float, float]:
    """Return the process's peak in megabytes, and the CPU seconds of the run and the check together."""
    ahmss.check(ahmss.load("office", overrides={"duration": 60 * minutes}))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, process_time()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 5, 20], help="of scene time")
    peaks = []
    for minutes in sorted(parser.parse_args().minutes):
        with ProcessPoolExecutor(1) as process:
            megabytes, seconds = process.submit(measure, minutes).result()
        print(f"{minutes:4g} min  {megabytes:5.0f} MB  {seconds:4.0f} s of CPU", flush=True)
        peaks.append(megabytes)
    if peaks[-1] > MOST_GROWTH * peaks[0]:
        raise SystemExit(f"The longest run may take {MOST_GROWTH:g} times the memory of the shortest")


if __name__ == "__main__":
    main()
