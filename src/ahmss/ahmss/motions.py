"""This module is the Python API of the motion library, on which `ahmss motions` is built.

from ahmss import motions
library = motions.open_library("clips.db")
motions.import_file(library, "wave.bvh")
library.annotate("wave", "happy", "iconic")
library.search("happy iconic", minimum=50)
"""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss.api import Run
from ahmss.paths import CONFIG, stock_body
from ahmss_core.body import kinematics
from ahmss_core.body.motion import Motion
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.scenarios.layout import lay_out
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.engine import MAX_RATE, MIN_RATE
from ahmss_core.runs.recording import ActionRecord, PhaseRecord, Recording
from ahmss_core.scene.model import FLOOR, Human, Scene
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import ANGLES, POSITION
from ahmss_motions.capture import ImportOptions, import_capture
from ahmss_motions.fitting import on_body
from ahmss_motions.library import Annotation, Entry, Library, Link, Match, computed
from ahmss_motions.library.clips import check_origin
from ahmss_motions.library.names import printable, usable_name
from ahmss_motions.traits import measure

__all__ = [
    "Added",
    "Annotation",
    "Entry",
    "ImportOptions",
    "Library",
    "Link",
    "Match",
    "as_run",
    "import_file",
    "open_library",
    "save_run",
]

PERFORMER = "performer"


class Added(NamedTuple):
    """This describes a clip that has just been stored in the library."""

    entry: Entry
    annotations: list[Annotation]
    """These are the annotations that were computed from the motion."""
    report: dict[str, str]
    """This says what was worked out about the file, such as its units."""
    joints: dict[str, str]
    """This gives the file's name for each of our joints."""


def open_library(location: str | Path | None = None) -> Library:
    """Return the library at a path or URL, or else at AHMSS_LIBRARY, or else the user's own.

    It is opened on first use.
    """
    return Library(location)


def import_file(
    library: Library,
    path: str | Path,
    options: ImportOptions | None = None,
    *,
    name: str | None = None,
    origin: str = "imported",
    replace: bool = False,
) -> Added:
    """Retarget a BVH or AMC file, measure it and store it. The name defaults to a usable form of its stem."""
    path = Path(path)
    name = usable_name(path.stem) if name is None else name
    check_origin(origin)
    library.check_room(name, replace=replace)
    imported = import_capture(path, stock_body, options or ImportOptions())
    motion = imported.motion
    found = computed.of_traits(measure(motion, stock_body(motion.stature)))
    entry = library.add(name, motion, found, origin=origin, source=printable(path.name), replace=replace)
    return Added(entry, found, imported.report, imported.joints)


def save_run(
    library: Library,
    run: Recording,
    name: str,
    *,
    human: str | None = None,
    source: str = "",
    replace: bool = False,
) -> Added:
    """Store one person's motion as synthesized, with the times of the actions that the vocabulary has."""
    human = chosen_human(run.scene.humans, human)
    body = run.scene.humans[human].body
    motion = Motion(run.rate, run.postures(human), body.height, body.offsets)
    records = [record for record in run.actions if record.human == human]
    known = library.vocabulary(missing_ok=True)["action"]
    found = [*computed.of_actions(records, known, motion.seconds), *computed.of_traits(measure(motion, body))]
    entry = library.add(name, motion, found, origin="synthesized", source=source, replace=replace)
    return Added(entry, found, {}, {})


def chosen_human(humans: Collection[str], human: str | None) -> str:
    """Return the id of the person whose motion `save_run` would store."""
    if not humans:
        raise InputError("a clip holds a person's motion, and this scenario has no humans")
    if human is None and len(humans) > 1:
        raise InputError(f"a clip holds one person's motion. Choose with --human: {', '.join(humans)}")
    if human is not None and human not in humans:
        raise InputError(unknown_name("human", human, humans))
    return human or next(iter(humans))


def as_run(library: Library, name: str, *, rate: float | None = None) -> Run:
    """Return a clip on the stock body of its stature, on a bare floor, to `save`.

    The rate defaults to its own.
    """
    if rate is not None and not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(f"the rate must be from {MIN_RATE:g} to {MAX_RATE:g} frames a second, not {rate:g}")
    motion = library.motion(name)
    body, rate = stock_body(motion.stature), rate or motion.rate
    postures = on_body(motion, body)
    if rate != motion.rate:
        postures = _sampled(postures, np.arange(int(motion.seconds * rate + 1e-6) + 1) * motion.rate / rate)
    objects = CONFIG.resolve() / "objects"
    bare = lay_out(Document(objects, {}, {(): str(objects)}), {}, ObjectDatabase([objects]), held=()).world
    scene = Scene(bare.scene.things, {PERFORMER: Human(PERFORMER, body)})
    frames = [World(scene, n / rate, {PERFORMER: Person(one)}, bare.things) for n, one in enumerate(postures)]
    end = frames[-1].time
    phases = [PhaseRecord("play", 0.0, end)]
    record = ActionRecord(
        PERFORMER, f"play clip={name}", "play", FLOOR, end=end, status="done", phases=phases
    )
    return Run(rate, frames, [record])


def _sampled(postures: Array, places: Array) -> Array:
    """Return the postures at fractional frame numbers.

    Rotations are interpolated by slerp, since angles that wrap would take the long way.
    """
    before = np.minimum(places.astype(int), len(postures) - 1)
    a, b = postures[before], postures[np.minimum(before + 1, len(postures) - 1)]
    share = (places - before)[:, None]
    first, second = (kinematics.local_rotations(end, fingers=False) for end in (a, b))
    turns = rotations.slerp(first, second, share)
    even = a + (b - a) * share
    return kinematics.postures_from(even[:, POSITION], turns, even[:, ANGLES.stop :])
