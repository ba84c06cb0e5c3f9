"""This module makes examples for the `coordinate` algorithm, out of runs and out of clips."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from ahmss import api
from ahmss.paths import CONFIG, find_scenario, given_folders, stock_body
from ahmss_algorithms.coordination.examples import MOST_EXAMPLES, Example, as_yaml, rows_of
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.file_model import FileModel, Format
from ahmss_core.formats.models.field_types import StateValue
from ahmss_core.formats.models.scenario_file import Id, ObjectEntry
from ahmss_core.formats.objects.object_database import SUFFIXES, ObjectDatabase, own_folders
from ahmss_core.formats.scenarios.layout import lay_out
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.sources import collecting_sources
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.math.planar import turned
from ahmss_core.runs.recording import Recording
from ahmss_core.skeleton import HEADING, Side
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_export.overwriting import Output, check_outputs
from ahmss_motions.fitting import on_body
from ahmss_motions.library import Library

TravelKeyframes = tuple[tuple[Annotated[float, Field(ge=0)], StateValue], ...]


def _times_rise(track: TravelKeyframes) -> TravelKeyframes:
    if any(first[0] >= second[0] for first, second in pairwise(track)):
        raise ValueError("each time of 'track' is later than the one before")
    return track


class TakeFile(FileModel):
    """A take is a clip, and what was around it. The performer starts at the origin, facing along x."""

    format: Format
    clip: str
    objects: dict[Id, ObjectEntry]
    track: Annotated[TravelKeyframes, AfterValidator(_times_rise)] = ()
    """Each pair is a time in the clip, in seconds, and the share of its travel that the part has made."""
    hand: Side | None = None


def example_from_run(run: Recording, thing: str, source: str = "") -> Example:
    """Return an example of the person who handles the object, or else who comes nearest to it."""
    first = run.frames[0]
    if thing not in first.things or not first.people:
        raise InputError(unknown_name("object", thing, first.things) if first.people else "nobody is in it")
    holds = (
        (id, side)
        for frame in run.frames
        for id, one in frame.people.items()
        for side, hold in one.holds.items()
        if hold.object == thing
    )
    spot = first.pose(thing).position[:2]
    nearest = min(first.people, key=lambda id: np.linalg.norm(run.postures(id)[:, :2] - spot, axis=1).min())
    human, hand = next(holds, (nearest, None))
    changes = [np.abs(run.values(thing, name) - value) for name, value in first.things[thing].values.items()]
    travel = max(changes, key=np.sum, default=np.zeros(len(run.frames)))
    body = run.scene.humans[human].body
    rows = rows_of(body, run.postures(human), run.rate, first, thing, travel / (travel.max() or 1.0), hand)
    return Example(origin="synthesized", source=source, rows=rows)


def example_from_take(document: Document, thing: str, library: api.Location) -> Example:
    """Return an example of the clip that a take file names, among the take's objects."""
    take = document.parse(TakeFile)
    if thing not in take.objects:
        raise document.error(unknown_name("object", thing, take.objects), "objects")
    if bool(take.track) != bool(take.hand):
        raise document.error("'track' and 'hand' go together: how far the part is moved, and by which hand")
    types = ObjectDatabase([*given_folders(()), *own_folders(document, None), CONFIG / "objects"])
    world = lay_out(document, take.objects, types, ()).world
    with Library(library) as opened:
        motion, origin = opened.motion(take.clip), opened.entry(take.clip).origin
    if take.track and take.track[-1][0] > motion.seconds + 1 / motion.rate:
        raise document.error(f"'track' goes on after the clip, which ends at {motion.seconds:.2f} s", "track")
    body = stock_body(motion.stature)
    postures = on_body(motion, body)
    postures[:, :2] = turned(postures[:, :2] - postures[0, :2], -postures[0, HEADING])
    postures[:, HEADING] -= postures[0, HEADING]
    times, shares = np.array(take.track or [(0.0, 0.0)]).T
    travel = np.interp(np.arange(len(postures)) / motion.rate, times, shares)
    rows = rows_of(body, postures, motion.rate, world, thing, travel, take.hand)
    return Example.model_validate({"origin": origin, "source": take.clip, "rows": rows})


def learn(
    sources: Sequence[str | Path], thing: str, out: str | Path, *, library: api.Location = None
) -> list[Example]:
    """Write a file of examples. Each source is a scenario, which is run, or a take, which names a clip."""
    paths, out = [find_scenario(each) for each in sources], Path(out)
    if not 1 <= len(paths) <= MOST_EXAMPLES:
        raise InputError(f"give from 1 to {MOST_EXAMPLES} sources")
    if out.suffix.lower() not in SUFFIXES:
        raise InputError("the name of a file of examples ends in .yaml", str(out))
    with collecting_sources() as files_read:
        inputs = [_read(path, thing, library) for path in paths]
    check_outputs([Output(out, file_kinds.EXAMPLES)], files_read)
    examples = [
        each if isinstance(each, Example) else _performed(each, path, thing)
        for path, each in zip(paths, inputs, strict=True)
    ]
    write_examples(examples, out)
    return examples


def write_examples(examples: Sequence[Example], path: Path) -> None:
    with replacing(path, file_kinds.EXAMPLES) as draft:
        draft.write_text(as_yaml(examples), encoding="utf-8")


def _read(path: Path, thing: str, library: api.Location) -> Example | Scenario:
    """Return the example of a take, or the loaded scenario, which has yet to be run."""
    document = Document.read(path)
    with _blaming(path):
        if isinstance(document.data, dict) and "clip" in document.data:
            return example_from_take(document, thing, library)
        return api.load(path, library=library)


def _performed(scenario: Scenario, path: Path, thing: str) -> Example:
    """Run a scenario and return its example. Raise InputError if an action fails."""
    with _blaming(path):
        run = api.run(scenario, rate=30)
        for action in (each for each in run.actions if each.status == "failed"):
            raise InputError(f"'{action.command}' failed, so it is no example: {action.reason}")
        return example_from_run(run, thing, path.name)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Give this path as the place of any InputError that has none."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problem, error.where or str(path)) from None
