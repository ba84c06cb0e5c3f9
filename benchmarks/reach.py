"""Reach tables at the paper's 2-inch grid, beside mink iterated to convergence, on the same targets.

python benchmarks/reach.py [--json]

The targets are the palm poses of postures drawn evenly from the joints' ranges. mink starts from neutral,
with no second start, so its misses are local minima. The aim is the paper's thousandfold speed, which only
the plain look-up in a batch can have.
"""

import argparse
import json
import os
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from mink_arm import MinkArm

from ahmss.paths import stock_body
from ahmss.reach import Arms, TableSpec
from ahmss_algorithms.reach_tables import cache
from ahmss_algorithms.reach_tables.arm import STATURE, Arm, clear_of_trunk
from ahmss_algorithms.reach_tables.arms import ALIGNED, NEAR
from ahmss_algorithms.reach_tables.refining import misses
from ahmss_core.math.arrays import Array

BODY = stock_body(STATURE)
SINGLE_CALLS = 300
MINK_TURN_COST = 0.1


def reachable(arm: Arm, count: int, seed: int = 1) -> Array:
    """Palm poses of postures drawn evenly from the joints' whole ranges, with the arm outside the trunk."""
    angles = np.random.default_rng(seed).uniform(arm.lower, arm.upper, (2 * count + 20, 9))
    return arm.palms(angles[clear_of_trunk(arm.bones(angles))][:count])


def unreachable(arm: Arm, count: int) -> Array:
    """From 1 to 50 cm further from the collar's joint than the sum of the bones."""
    targets, root = reachable(arm, count, seed=2), arm.offsets[0]
    length = np.linalg.norm(arm.offsets[1:], axis=1).sum() + np.linspace(0.01, 0.5, count)
    line = targets[:, :3] - root
    targets[:, :3] = root + line * (length / np.linalg.norm(line, axis=1))[:, None]
    return targets


def errors(palms: Array, targets: Array) -> dict[str, float]:
    """An answer of NaN counts as missing, and is left out of the distances."""
    distance, turn = np.linalg.norm(misses(palms, targets).reshape(-1, 2, 3), axis=-1).T
    return {
        "mean_error_m": float(np.nanmean(distance)),
        "p99_error_m": float(np.nanpercentile(distance, 99)),
        "mean_turn_deg": float(np.degrees(np.nanmean(turn))),
        "within_5mm": float((distance <= NEAR).mean()),
        "within_5mm_5deg": float(((distance <= NEAR) & (turn <= ALIGNED)).mean()),
        "missing": float(np.isnan(distance).mean()),
    }


def timed(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return process_time() - started


def measured(arms: Arms, query: Callable[[Array], Array], targets: Array, mink_seconds: float) -> dict:
    found = errors(arms.palms("left", query(targets)), targets)
    batch = float(np.median([timed(partial(query, targets)) for _ in range(3)])) / len(targets)
    some = targets[:SINGLE_CALLS]
    single = timed(lambda: [query(each) for each in some]) / len(some)
    speeds = {"batch_us": 1e6 * batch, "batch_speedup": mink_seconds / batch}
    return speeds | {"single_us": 1e6 * single, "single_speedup": mink_seconds / single} | found


def variants(spec: TableSpec, count: int, mink_seconds: float) -> dict:
    started = process_time()
    arms = Arms(BODY, spec)
    table, built = arms.table, process_time() - started
    targets, far = reachable(table.arm, count), unreachable(table.arm, count // 10)
    figures = {"entries": len(table.cells), "bytes": table.stored_bytes, "build_s": built}
    figures["unreachable_reported"] = float((~arms.solve("left", far).reached).mean())
    queries = {name: partial(arms.look_up, "left", method=name) for name in ("nearest", "interpolated")}
    queries["refined"] = lambda each: arms.solve("left", each).angles
    if spec == TableSpec(inches=spec.inches):
        figures |= {
            "network_build_s": timed(lambda: arms.network),
            "network_bytes": arms.network.stored_bytes,
        }
        queries["network"] = partial(arms.look_up, "left", method="network")
        queries["network, refined"] = lambda each: arms.solve("left", each, "network").angles
    return figures | {
        "methods": {n: measured(arms, query, targets, mink_seconds) for n, query in queries.items()}
    }


def baseline(joints: int, count: int) -> dict[str, float]:
    arm = Arm.of(BODY, joints)
    targets, solver = reachable(arm, count), MinkArm(arm, MINK_TURN_COST)
    found = errors(solver.solve(targets, from_neutral=True)[0], targets)
    return {"query_us": 1e6 * solver.seconds / count, "mean_steps": solver.steps / count} | found


def measure(count: int, inches: float) -> dict:
    mink = {f"{joints} joints": baseline(joints, count) for joints in (9, 7)}
    tables = {
        f"{joints} joints, {prune}": variants(
            TableSpec(joints=joints, prune=prune, inches=inches),
            count,
            mink[f"{joints} joints"]["query_us"] / 1e6,
        )
        for joints in (9, 7)
        for prune in ("neutral", "strength")
    }
    methods = tables["9 joints, neutral"]["methods"]
    return {
        "targets": count,
        "batch_speedup": methods["nearest"]["batch_speedup"],
        "single_speedup": methods["nearest"]["single_speedup"],
        "refined_p99_error_m": methods["refined"]["p99_error_m"],
        "refined_batch_speedup": methods["refined"]["batch_speedup"],
        "mink": mink,
        "tables": tables,
    }


def _line(figures: dict) -> str:
    return ", ".join(f"{name} {value:.4g}" for name, value in figures.items() if not isinstance(value, dict))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    as_json = parser.parse_args().json
    with TemporaryDirectory() as folder:  # so that every table is really built
        os.environ[cache.FOLDER_VARIABLE] = folder
        figures = measure(10_000, 2.0)
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    for name, each in figures["mink"].items():
        print(f"mink, {name}: {_line(each)}")
    for name, table in figures["tables"].items():
        print(f"{name}: {_line(table)}")
        print(*(f"  {method}: {_line(each)}" for method, each in table["methods"].items()), sep="\n")
    print(f"{_line(figures)}\nThe first two ratios are of the paper's plain look-up, before refinement.")


if __name__ == "__main__":
    main()
