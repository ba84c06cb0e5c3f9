"""This package is the Python API of the studio, and wires `ahmss_viz.studio` to the engine.

with ahmss.studio.edit("kitchen.yaml") as opened:
    input(f"Open {opened.url}")
"""

import os.path
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ahmss import api, motions
from ahmss.outputs import check_writable
from ahmss.paths import CONFIG, find_scenario
from ahmss.studio.overlays import OVERLAYS
from ahmss_core.formats.objects.object_database import SUFFIXES, ObjectDatabase
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.people import stock_bodies
from ahmss_core.formats.yaml_text.document import is_file, path_from
from ahmss_core.runs.live import Live
from ahmss_core.scene.model import Scene
from ahmss_core.scene.world import Person, World
from ahmss_core.skeleton import HEADING, POSTURE_SIZE
from ahmss_main.engine import MainEngine
from ahmss_motions.library import Library
from ahmss_viz.studio.app import studio
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.saving import ProjectSaver
from ahmss_viz.studio.sources.worlds import is_world, with_world
from ahmss_viz.studio.tools import StudioTools

__all__ = ["Opened", "edit", "watch"]

PORT, RATE = 8080, 30.0


class Opened(NamedTuple):
    """This gives an open studio's address, and a function that says whether it has unsaved changes."""

    url: str
    unsaved: Callable[[], bool]


@contextmanager
def edit(
    scenario: str | Path | None = None, port: int = PORT, *, library: api.Location = None
) -> Iterator[Opened]:
    """Serve the studio on a file, the name of a new one, a shipped scenario, or an empty room.

    Given a Gazebo world, a mesh or an occupancy map, it starts a new scenario around that.
    """
    draft, saver = _opened(scenario)
    load = partial(api.load, library=library)
    project = Project(draft, load, partial(api.start, rate=RATE, records_kept=None))
    with Library(load(draft).library) as clips, studio(project, _tools(clips), port, saver) as url:
        yield Opened(url, lambda: not saver.is_saved(project.draft))


@contextmanager
def watch(live: Live, port: int = PORT, *, library: api.Location = None) -> Iterator[str]:
    """Show an engine that is running, and let the browser command it. Yield the address."""
    with Library(library) as clips:
        tools = _tools(clips)
        with closing(LiveSource(live, tools.types)) as source, studio(source, tools, port) as url:
            yield url


def _opened(scenario: str | Path | None) -> tuple[Draft, ProjectSaver]:
    given, here = Path(scenario or ""), Path.cwd()
    if is_world(path_from(here, str(given))):
        stems = (given.stem + f"_{number}" * (number > 1) for number in count(1))
        path = next(each for stem in stems if not os.path.lexists(each := here / f"{stem}.yaml"))
        draft = with_world(Draft(path), here, str(given))
        return draft, ProjectSaver(draft, here, path.name)
    if given.suffix.lower() in SUFFIXES and not is_file(given):
        check_writable(given)
        draft = Draft(given.absolute())
    else:
        draft = Draft.read(find_scenario(scenario).absolute()) if scenario else Draft(here / "scenario.yaml")
    own = given.absolute() == draft.path  # a shipped name is not a file to write
    folder, name = (draft.path.parent, draft.path.name) if own else (here, "")
    return draft, ProjectSaver(draft, folder, name)


def _tools(library: Library) -> StudioTools:
    return StudioTools(
        types=ObjectDatabase([CONFIG / "objects"]),
        bodies=sorted(stock_bodies(CONFIG)),
        overlays=OVERLAYS,
        library=library,
        clip=partial(motions.as_run, library, rate=RATE),
        save_clip=partial(motions.save_run, library, source="posed in the studio"),
        puppet=_puppet,
    )


def _puppet(world: World, human: str) -> MainEngine:
    """Return an engine in which one person stands alone on a bare floor, following live trackers."""
    bare, who = api.load(Draft(Path("puppet"))), world.scene.humans[human]
    posture = np.zeros(POSTURE_SIZE)
    posture[[0, 1, HEADING, 2]] = *world.people[human].place, who.body.offsets["pelvis"][2]
    alone = World(
        Scene(bare.world.scene.things, {human: who}), 0.0, {human: Person(posture)}, bare.world.things
    )
    engine = api.start(replace(bare, world=alone), rate=RATE)
    engine.perform(human, "track seconds=3600")
    engine.tick()
    return engine
