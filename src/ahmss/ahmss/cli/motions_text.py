"""This module prints the results of the `ahmss motions` commands, for people and as JSON."""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

import typer

from ahmss_core.errors import InputError

if TYPE_CHECKING:
    from ahmss.motions import Added
    from ahmss_motions.library import Annotation, Entry, Match

WIDTH = 100
Outcome = dict[str, Any]


def echo_json(data: object) -> None:
    typer.echo(json.dumps(data, indent=2))


def added(file: Path, what: "Added", *, quiet: bool = False) -> Outcome:
    """Print what was stored from a file, unless `quiet`, and return the same as JSON data."""
    if not quiet:
        typer.echo(f"{typer.format_filename(file)}: stored as {_headline(what.entry)}")
        for key, value in what.report.items():
            typer.echo(f"  {key}: {value}")
        _echo_annotations(what.annotations)
    found = {"report": what.report, "joints": what.joints}
    return {"file": str(file)} | _record(what.entry, what.annotations) | found


def refused(file: Path, error: InputError) -> Outcome:
    """Print why a file was not imported, and return the same as JSON data."""
    message = str(error) if error.where else f"{file}: {error}"
    typer.echo(f"error: {message}", err=True)
    return {"file": str(file), "error": message}


def listing(entries: list["Entry"], library: str, as_json: bool) -> None:
    if as_json:
        echo_json([_record(entry) for entry in entries])
    elif not entries:
        typer.echo(f"The library {library} has no clips. `ahmss motions import FILE` adds one.", err=True)
    else:
        width = max(len(entry.name) for entry in entries)
        for entry in entries:
            typer.echo(f"{entry.name:{width}}  {entry.seconds:7.2f} s  {entry.rate:4.0f} Hz  {entry.origin}")


def clip(entry: "Entry", annotations: list["Annotation"], as_json: bool) -> None:
    if as_json:
        echo_json(_record(entry, annotations))
    else:
        typer.echo(_headline(entry) + (f" from {entry.source}" if entry.source else ""))
        _echo_annotations(annotations)


def matches(found: list["Match"], as_json: bool) -> None:
    if as_json:
        echo_json([match._asdict() for match in found])
    elif not found:
        typer.echo("No clip matches.", err=True)
    else:
        width = max(len(match.name) for match in found)
        for name, percent, matched in found:
            # Rounded down, so that the figure shown, given as --minimum, still finds the clip.
            typer.echo(f"{int(percent):3}%  {name:{width}}  {' '.join(matched)}")


def vocabulary(words: dict[str, list[str]], as_json: bool) -> None:
    if as_json:
        echo_json(words)
    else:
        for category, subcategories in words.items():
            typer.echo(fill(f"{category}: {', '.join(subcategories)}", WIDTH, subsequent_indent="    "))


def _headline(entry: "Entry") -> str:
    frames = f"{entry.frames} frames at {entry.rate:.5g} Hz"
    return f"{entry.name}: {entry.seconds:.2f} s, {frames}, {entry.stature:.2f} m tall, {entry.origin}"


def _echo_annotations(annotations: list["Annotation"]) -> None:
    for each in annotations:
        # Foot contacts run long, and --json has them all.
        short = shorten(str(each).replace(",", ", "), WIDTH - 15, placeholder=" ...")
        typer.echo(f"  computed: {short}" if each.computed else f"  {each}")


def _record(entry: "Entry", annotations: list["Annotation"] | None = None) -> Outcome:
    record = asdict(entry) | {"seconds": entry.seconds}
    return record if annotations is None else record | {"annotations": [asdict(a) for a in annotations]}
