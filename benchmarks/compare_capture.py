"""Measure our starts, stops, turns, steps, runs, stoops, sitting and drinking beside capture of the same.

    python benchmarks/compare_capture.py MOCAP_FOLDER [--only NAME]... [--json] [--pictures FOLDER]

The folder holds accad/ and cmu/, and more_mocap/ is beside it. Both motions are scaled to a stature of
about 1.72 m and measured by the same code, from markers alone. Capture is given as the median and range
of all the spans found.

The CMU data is from mocap.cs.cmu.edu, created with funding from NSF EIA-0196217. The other clips are
from the ACCAD Open Motion Project, reported as CC BY 3.0.

The target is every figure within 25% of capture. There are one to eight clips of each case, and our motion
was tuned on them, so this is no held-out test. There is no capture of kneeling, lying on the back, a bed, a
long flight, a slope or a hand on a rail.
"""

import argparse
import json
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import yaml
from capture import clip_path, markers_of, read_markers
from capture_cases import CASES, Case
from marker_figures import FIGURES
from marker_track import RATE, Span, Track
from stick_figures import sheet

import ahmss

NEAR = 0.25  # of the median of capture


class CannotCompare(Exception):
    pass


class Sample(NamedTuple):
    label: str
    track: Track
    span: Span


@cache
def captured(folder: Path, clip: str) -> Track:
    try:
        return Track.of(*read_markers(clip_path(folder, clip)))
    except FileNotFoundError as error:
        raise CannotCompare(error) from error


@cache
def synthesized(scenario: str) -> Track:
    with TemporaryDirectory() as folder:
        path = Path(folder, "case.yaml")
        path.write_text(scenario)
        run = ahmss.run(path, rate=RATE)
    for action in run.actions:
        if action.status != "done":
            raise CannotCompare(f"`{action.command}` {action.status}: {action.reason}")
    return Track.of(markers_of(run.joints("person")), RATE)


def samples(folder: Path, case: Case) -> tuple[list[Sample], list[Sample]]:
    """Of capture, and of ours."""

    def found(label: str, track: Track) -> list[Sample]:
        return [Sample(f"{label} at {span.first / RATE:.1f} s", track, span) for span in case.find(track)]

    theirs = [each for clip in case.clips for each in found(f"capture {clip}", captured(folder, clip))]
    ours = found("ours", synthesized(yaml.safe_dump(case.scenario)))
    if not theirs or not ours:
        raise CannotCompare(f"nothing like it is seen in {'our motion' if theirs else 'the clips'}")
    return theirs, ours


def summary(figure: str, found: list[Sample]) -> dict[str, float] | None:
    values = np.array([FIGURES[figure](each.track, each.span) for each in found], dtype=float)
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    return dict(
        zip(("low", "median", "high"), np.percentile(values, (0, 50, 100)).round(3).tolist(), strict=True)
    )


def compared(case: Case, theirs: list[Sample], ours: list[Sample]) -> dict[str, Any]:
    figures = {name: {"capture": summary(name, theirs), "ours": summary(name, ours)} for name in case.figures}
    return {"case": case.name, "spans": [each.label for each in theirs], "figures": figures}


def table(result: dict[str, Any]) -> str:
    def cell(figure: str, values: dict[str, float] | None) -> str:
        if values is None:
            return "-"
        digits = 2 if figure.endswith((" s", "m/s")) else 1 if "lift" in figure else 0
        low, median, high = (f"{values[key]:.{digits}f}" for key in ("low", "median", "high"))
        return median if low == high else f"{median} ({low} to {high})"

    lines = [f"{result['case']:<22}{'ours':<22}capture, n={len(result['spans'])}"]
    for name, both in result["figures"].items():
        lines.append(f"  {name:<20}{cell(name, both['ours']):<22}{cell(name, both['capture'])}")
    return "\n".join(lines)


def tally(results: list[dict[str, Any]]) -> str:
    """Say how many of our medians are near those of capture. One that could not be measured is not."""
    pairs = [(both["ours"], both["capture"]) for result in results for both in result["figures"].values()]
    near = sum(
        abs(ours["median"] - theirs["median"]) <= NEAR * abs(theirs["median"])
        for ours, theirs in pairs
        if ours and theirs
    )
    return f"{near} of {len(pairs)} figures are within {NEAR:.0%} of capture."


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mocap", type=Path)
    parser.add_argument("--only", action="append", choices=[case.name for case in CASES], metavar="NAME")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    options = parser.parse_args(arguments)
    if not options.mocap.is_dir():
        parser.error(f"{options.mocap} is not a folder")

    results, status = [], 0
    for case in CASES:
        if options.only and case.name not in options.only:
            continue
        try:
            theirs, ours = samples(options.mocap, case)
        except CannotCompare as error:
            print(f"{case.name}: {error}", file=sys.stderr)
            status = 1
            continue
        results.append(compared(case, theirs, ours))
        if options.pictures:
            options.pictures.mkdir(parents=True, exist_ok=True)
            sheet([theirs[0], ours[0]]).save(options.pictures / f"{case.name.replace(' ', '_')}.png")
    print(
        json.dumps(results, indent=2) if options.json else "\n".join([*map(table, results), tally(results)])
    )
    return status


if __name__ == "__main__":
    sys.exit(main())
