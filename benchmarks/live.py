"""How late frames are when a scenario plays by the clock, with and without a lead. It takes real time.

python benchmarks/live.py [SCENARIO] [--json]
"""

import argparse
import json
from time import monotonic, sleep

import numpy as np

import ahmss
from ahmss_core.runs.live import LEAD

RATE = 60.0


def play(scenario: str, lead: float) -> dict[str, float]:
    live, shown = ahmss.Live(ahmss.start(scenario, rate=RATE), lead), list[float]()
    live.listeners.append(lambda _: shown.append(monotonic()))
    with live:
        while True:
            sleep(0.5)
            with live.engine() as engine:
                if not engine.busy:
                    break
    late = np.array(shown) - shown[0] - np.arange(len(shown)) / RATE
    return {
        "frames": len(shown),
        "overruns": int((late > 1 / RATE).sum()),
        "latest_ms": 1e3 * float(late.max()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenario", nargs="?", default="room")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    summary = {"with_lead": play(options.scenario, LEAD), "without": play(options.scenario, 0.0)}
    print(
        json.dumps(summary, indent=2) if options.json else "\n".join(f"{k:10}{v}" for k, v in summary.items())
    )


if __name__ == "__main__":
    main()
