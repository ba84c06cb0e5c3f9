"""Tries every action of every stock type from each side, for three heights.

python benchmarks/stock.py [TYPE ...] [--jobs N] [--side NAME]

The target is that every trial passes the check. The stock types were tuned on these trials.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import ahmss
from ahmss.quality.trials.placement import stock

HEIGHTS = (1.52, 1.72, 1.9)  # metres, from a small woman to a tall man


def tried(name, sides):
    """Return a type's counts of passed and made trials, and a line for all that did not pass."""
    try:
        trials = ahmss.check_type(name, heights=HEIGHTS, sides=sides).trials
    except ahmss.InputError as error:
        return 0, 0, [f"--    {error.problem}"]
    made = [each for each in trials if each.report]
    notes = [str(each) for each in trials if not (each.report and each.passed)]
    return sum(each.passed for each in made), len(made), notes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*", default=sorted(stock().names))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--side", action="append", default=[])
    options = parser.parse_args()
    passed_in_all = made_in_all = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(tried, sides=options.side), options.types)
        for name, (passed, made, notes) in zip(options.types, results, strict=True):
            print("\n  ".join([f"{name}: {passed} of {made}", *notes]), flush=True)
            passed_in_all, made_in_all = passed_in_all + passed, made_in_all + made
    print(f"{passed_in_all} of {made_in_all} trials passed the check.")
    return int(passed_in_all < made_in_all)


if __name__ == "__main__":
    sys.exit(main())
