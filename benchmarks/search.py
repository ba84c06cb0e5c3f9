"""The time that a best-match search takes over a large motion library.

python benchmarks/search.py [--clips N] [--library URL] [--json]

Each figure is the median of several searches that return every match. The target is 50 ms.
"""

import argparse
import json
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from ahmss.paths import stock_body
from ahmss_core.body.motion import BODY_PARTS, Motion
from ahmss_core.errors import InputError
from ahmss_core.skeleton import POSTURE_SIZE, SIDES
from ahmss_motions.library import Annotation, Library, chains, clips, computed
from ahmss_motions.library.annotations import body_part, compose, time_sequence
from ahmss_motions.library.database import Database
from ahmss_motions.library.location import locate
from ahmss_motions.library.vocabulary import SHIPPED, Vocabulary
from ahmss_motions.traits import Traits

LIMIT_MS = 50.0
REPEATS = 15
GAITS = {"standing": 0.0, "walking": 1.3, "running": 3.0, "jumping": 0.5, "crawling": 0.4, "sitting": 0.0}
MANNERS = ("forward", "slowly backward", "to the left", "with a box", "twice and then a pause")
QUERIES = (
    ("happy iconic", 0),
    ("happy iconic", 100),
    ("walking speed:1..1.5 duration:..5", 0),
    ("walking speed:1..1.5 duration:..5", 100),
    ("wave:forward right_arm", 50),
    ("locomotion", 0),  # every clip matches
    ("walking happy iconic friendly drink right_arm speed:1..1.5 duration:..5", 0),
)


def annotations(chance: random.Random, vocabulary: Vocabulary) -> list[Annotation]:
    """What an import computes, and up to four of a user's own, some with times and body parts."""
    [gait] = chance.choices(list(GAITS), weights=(25, 40, 12, 8, 3, 12))
    seconds = chance.uniform(2, 20)
    steps = {
        side: [(t + n / 2, t + n / 2 + 0.6) for t in range(int(seconds))] for n, side in enumerate(SIDES)
    }
    parts = tuple(part for part in BODY_PARTS if chance.random() < 0.7)
    found = computed.of_traits(Traits(seconds, GAITS[gait] * chance.uniform(0.6, 1.4), steps, parts, gait))
    for category in ("action", "emotional", "gesture", "effect"):
        if chance.random() < 0.6:
            term = chance.choice(SHIPPED[category].split())
            tail = [time_sequence((0.5, seconds - 0.5)), body_part(chance.choice(BODY_PARTS))]
            described = f"{term}:{chance.choice(MANNERS)}" if chance.random() < 0.5 else term
            found += compose(vocabulary, [described], tail=tail if category == "action" else ())
    return found


def fill(location: str, count: int) -> int:
    """Return the number of links. Clips get two frames each, since a search reads no frames."""
    body, chance, links = stock_body(1.72), random.Random(0), 0
    motion = Motion(30.0, np.zeros((2, POSTURE_SIZE)), body.height, body.offsets)
    with Database(locate(location)).writing(create=True) as connection:
        if clips.entries(connection):
            raise InputError("the benchmark fills its library, so give it an empty one")
        vocabulary = Vocabulary(connection)
        for number in chance.sample(range(count), count):  # so that names are not stored in order
            clip = clips.write(connection, f"clip_{number:05}", motion, "synthesized", "", replace=False)
            found = annotations(chance, vocabulary)
            chains.add(connection, vocabulary, clip, found)
            links += sum(len(each.links) for each in found)
    return links


def timed(library: Library, query: str, minimum: float) -> dict[str, Any]:
    times = []
    for _ in range(REPEATS):
        started = perf_counter()
        found = library.search(query, minimum=minimum)
        times.append(1e3 * (perf_counter() - started))
    return {
        "query": query,
        "minimum": minimum,
        "found": len(found),
        "ms": median(times),
        "worst_ms": max(times),
    }


def measure(count: int, location: str | None = None) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        where = location or str(Path(folder) / "search.db")
        links = fill(where, count)
        with Library(where) as library:
            searches = [timed(library, *each) for each in QUERIES]
    slowest = max(each["ms"] for each in searches)
    return {"clips": count, "links": links, "searches": searches, "slowest_ms": slowest}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clips", type=int, default=10_000)
    parser.add_argument("--library", help="an empty library to fill, in place of a temporary file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if options.clips < 1:
        parser.error("--clips must be at least 1")
    try:
        summary = measure(options.clips, options.library)
    except InputError as error:
        parser.error(str(error))
    from tick import hardware  # late, since it loads mink, whose objects would lengthen garbage collections

    summary["hardware"] = hardware()
    if options.json:
        print(json.dumps(summary, indent=2))
    else:
        print("{clips} clips with {links} annotation links, on {hardware}".format(**summary))
        print("median    worst   found  minimum  query")
        for each in summary["searches"]:
            print("{ms:6.1f} {worst_ms:5.1f} ms {found:7} {minimum:7}%  {query}".format(**each))
    if summary["slowest_ms"] >= LIMIT_MS:
        raise SystemExit(f"The slowest search took {summary['slowest_ms']:.1f} ms; the limit is {LIMIT_MS:g}")


if __name__ == "__main__":
    main()
