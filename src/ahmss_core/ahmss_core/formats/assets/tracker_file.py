"""Reads a CSV file of tracker poses, one to a row.

The file is UTF-8, and its header names `COLUMNS` in any order. Times are seconds from any start, and rows
may come in any order. Semicolons, tabs, decimal commas, further columns and lines above the header are
accepted. One of those lines may name the format, which is otherwise 1. A pose with an empty cell, NaN or a
zero quaternion counts as lost.

`tracker_checks` refuses other units and axes. It misses a Y-up file with no `back` whose z looks like a
height.
"""

import csv
import re
from collections.abc import Iterator
from math import isfinite, isnan, nan
from pathlib import Path

import numpy as np

from ahmss_core.body.trackers import TRACKERS, TrackerRecording, usable
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.assets.tracker_checks import check_axes, check_times
from ahmss_core.formats.sources import note_source
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_core.scene.phase import MAX_SECONDS
from ahmss_core.spatial import Pose

FORMAT = 1
COLUMNS = ("time", "tracker", "x", "y", "z", "qw", "qx", "qy", "qz")
MAX_BYTES = 64_000_000
LINES_BEFORE_HEADER = 20
MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-"}
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but not a spreadsheet's error, such as #DIV/0!
_VERSION = re.compile(r"\W*format\W*(\d+)", re.IGNORECASE)


def read_tracks(path: Path) -> TrackerRecording:
    """Read a file of tracker poses. A row without a pose is a moment at which that tracker was lost."""
    lines = _lines(path)
    start, delimiter, names = _header(lines, path)
    order = [names.index(name) for name in COLUMNS]
    samples: dict[str, list[tuple[float, ...]]] = {name: [] for name in TRACKERS}
    for number, cells in _rows(lines, start, delimiter, path):
        if _words(cells) == names:  # files that were joined end to end
            continue
        try:
            if any(cells[len(names) :]) or len(cells) < 2:
                raise ValueError(f"the header has {len(names)} columns, and this row has {len(cells)}")
            time, tracker, *pose = (cells[index] if index < len(cells) else "" for index in order)
            if (name := _words([tracker])[0]) not in TRACKERS:
                raise ValueError(unknown_name("tracker", tracker, TRACKERS))
            moment, x, y, z, w, i, j, k = map(_number, (time, *pose))
            if not isfinite(moment):
                raise ValueError("the time is missing")
            if not isnan(x + y + z + w + i + j + k) and any((w, i, j, k)):
                position, rotation = usable(Pose((x, y, z), (w, i, j, k)))
                samples[name].append((moment, *position, *rotation))
        except ValueError as error:
            raise InputError(str(error), f"{path}:{number}") from None
    return _from_zero({name: np.array(rows) for name, rows in samples.items() if rows}, path)


def _lines(path: Path) -> list[str]:
    try:
        if not is_file(path):
            raise InputError("there is no such file of trackers", str(path))
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES:,} bytes", str(path))
        return note_source(path).read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text. Save it as CSV in UTF-8", str(path)) from None


def _words(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip('" \t').lower()) for cell in cells]


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """Return the number, the delimiter and the names of the line that names the columns."""
    lacking = list(COLUMNS)
    for number, line in enumerate(lines[:LINES_BEFORE_HEADER], 1):
        if (version := _VERSION.match(line)) and version[1] != str(FORMAT):
            problem = f"format {version[1]} is not known to this version, which reads format {FORMAT}"
            raise InputError(problem, f"{path}:{number}")
        for delimiter in ",;\t|":
            names = _words(line.split(delimiter))
            lacking = min(lacking, [name for name in COLUMNS if names.count(name) != 1], key=len)
            if not lacking:
                return number, delimiter, names
    problem = f"the header needs each of the columns {', '.join(COLUMNS)} once. Check {', '.join(lacking)}"
    raise InputError(problem, str(path))


def _rows(lines: list[str], start: int, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and not _COMMENT.match(cells[0]):
                yield start + reader.line_num, cells
    except csv.Error as error:
        raise InputError(str(error), f"{path}:{start + reader.line_num}") from None


def _number(text: str) -> float:
    """Parse a cell. A lone comma is a decimal one, since no pose has thousands in it."""
    try:
        return (
            nan if text.lower() in MISSING else float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        )
    except ValueError:
        raise ValueError(f"'{text[:40]}' is not a number") from None


def _from_zero(tracks: TrackerRecording, path: Path) -> TrackerRecording:
    if not tracks:
        raise InputError("there is no pose in it", str(path))
    first = min(rows[:, 0].min() for rows in tracks.values())
    if (seconds := max(rows[:, 0].max() for rows in tracks.values()) - first) > MAX_SECONDS:
        raise InputError(f"it lasts {seconds:g} s, and {MAX_SECONDS:g} is the most. Give seconds", str(path))
    try:
        for name, rows in tracks.items():
            check_times(name, rows)
            rows[:, 0] -= first
        tracks = {name: rows[np.unique(rows[:, 0], return_index=True)[1]] for name, rows in tracks.items()}
        check_axes(tracks)
    except ValueError as error:
        raise InputError(str(error), str(path)) from None
    return tracks
