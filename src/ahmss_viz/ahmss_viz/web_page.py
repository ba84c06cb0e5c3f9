"""This module writes a run as one web page that plays with no server and no network."""

import json
from html import escape
from importlib.resources import files
from math import inf
from pathlib import Path

import numpy as np

from ahmss_core.runs.recording import Recording
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_viz.browser.server import OFFLINE, serving
from ahmss_viz.browser.tracks import tracks_of
from ahmss_viz.browser.views import WorldView, overview
from ahmss_viz.captions import captions
from ahmss_viz.rendering.storeys import Storeys
from ahmss_viz.shots.following import watched_people

RATE = 30.0  # every frame is stored, so more only makes the file larger
SCRIPTS = "fading.js", "player.js"
CLOCK = "/clock"  # the node whose x tells player.js which frame to show


def write_web_page(recording: Recording, path: Path) -> list[Path]:
    """Write viser's page with the run's motion and `player.js` in it, and return the files written."""
    every = max(round(recording.rate / RATE), 1)
    times = recording.times[::every]
    edges = [time for record in recording.actions for time in (record.start, record.end)]
    caption_changes = set(np.searchsorted(times, edges).tolist())
    with serving(0) as server:  # viser records only through a server
        view = WorldView(server, overview(recording.sampled(every)))
        view.show(recording.frames[0], {})
        clock = server.scene.add_frame(CLOCK, show_axes=False, position=(0, 1, 0))
        serializer = server.get_scene_serializer()
        highest = _highest_shown(recording, view.storeys, every)
        worlds = iter(recording.sampled(every)) if highest else None
        for frame, time in enumerate(times.tolist()):
            clock.position = frame, 0, 0
            if worlds:
                view.cut_away(next(worlds), highest[frame])
            if frame in caption_changes:
                view.caption(captions(recording.actions, time))
            serializer.insert_sleep(every / recording.rate)
        page = serializer.as_html()
        tracks = json.dumps(tracks_of(recording, view, every, highest))
    scripts = "".join((files("ahmss_viz.browser") / name).read_text("utf-8") for name in SCRIPTS)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE.format("")}" />'
    head = (
        f'{policy}<title>{escape(path.stem)}</title><script>{scripts}playTracks("{CLOCK}", {tracks})</script>'
    )
    with replacing(path, file_kinds.WEB_PAGE) as draft:
        draft.write_text(page.replace("<title>Viser</title>", head, 1), encoding="utf-8", errors="replace")
    return [path]


def _highest_shown(recording: Recording, storeys: Storeys, every: int) -> list[float]:
    """Return for each stored frame the storey above which all is cut away; or nothing, if none ever is."""
    humans = list(recording.scene.humans)
    if len(storeys.heights) == 1 or not humans:
        return []
    watched = zip(recording.sampled(every), watched_people(recording)[::every], strict=True)
    highest = [storeys.shown_for(world, humans[number]) for world, number in watched]
    return highest if min(highest) < inf else []
