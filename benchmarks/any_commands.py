"""Random commands and cancels in the plant, for longer than the tests can afford.

python benchmarks/any_commands.py [--json] [--first SEED] [--seeds N] [--commands N]

Each seed gives two people random commands. The target is that nothing crashes or hangs, no joint leaves its
range, and no object jumps or is lost.
"""

import argparse
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "test/people"))
from random_commands import faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--commands", type=int, default=25)
    parser.add_argument("--json", action="store_true")
    given, rows = parser.parse_args(), {}
    for seed in range(given.first, given.first + given.seeds):
        rows[seed] = faults(seed, given.commands)
        print(seed, "; ".join(rows[seed]) or "ok", file=sys.stderr if given.json else sys.stdout, flush=True)
    if given.json:
        print(json.dumps(rows, indent=2))
    sys.exit(any(rows.values()))


if __name__ == "__main__":
    main()
