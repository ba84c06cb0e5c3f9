"""This module draws a film strip, which tells a whole run in one picture."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ahmss_core.runs.recording import Recording
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_viz.captions import caption
from ahmss_viz.pictures import render
from ahmss_viz.rendering import lettering
from ahmss_viz.rendering.camera import Camera
from ahmss_viz.shots.framing import ShotSubject, overview
from ahmss_viz.shots.moments import Moment, pick_moments

COLUMNS, ROWS = 4, 4
PANEL = 440, 360
CAPTION, GAP, CORNER = 68, 20, 12  # pixels
STANDING_STILL = 0.25  # m/s


def write_film_strip(recording: Recording, path: Path) -> list[Path]:
    """Write a PNG with a grid of captioned moments of the run, and return the files written."""
    moments = pick_moments(recording, COLUMNS * ROWS)
    spare = len(moments) % COLUMNS
    if len(moments) - spare >= max(1 + len(recording.actions), COLUMNS):
        moments = moments[: len(moments) - spare]  # whole rows, where that loses no action
    columns, rows = min(len(moments), COLUMNS), -(-len(moments) // COLUMNS)
    step_x, step_y = PANEL[0] + GAP, PANEL[1] + CAPTION + GAP // 2
    strip = Image.new("RGB", (GAP + columns * step_x, GAP + rows * step_y), "white")
    corners = _rounded_corners()
    for index, moment in enumerate(sorted(moments, key=lambda moment: moment.frame)):
        x, y = GAP + index % COLUMNS * step_x, GAP + index // COLUMNS * step_y
        strip.paste(
            render(recording.frames[moment.frame], _camera(recording, moment), PANEL), (x, y), corners
        )
        _caption(ImageDraw.Draw(strip), x, y + PANEL[1], recording, moment)
    with replacing(path, file_kinds.PNG) as draft:
        strip.save(draft, "PNG")
    return [path]


def _camera(recording: Recording, moment: Moment) -> Camera:
    """Return the camera for a moment, which comes close for handwork unless the legs matter."""
    world, action = recording.frames[moment.frame], moment.action
    if action is None:
        return overview(world, PANEL)
    earlier = recording.frames[max(moment.frame - 1, 0)]
    step = world.people[action.human].posture[:2] - earlier.people[action.human].posture[:2]
    subject = ShotSubject(world, action.human, [action.object], action.hand)
    legs_matter = np.hypot(*step) * recording.rate > STANDING_STILL and not subject.hand_at_face
    return subject.camera(PANEL, close=action.hand is not None and not legs_matter)


def _caption(draw: ImageDraw.ImageDraw, x: int, y: int, recording: Recording, moment: Moment) -> None:
    time, action = recording.frames[moment.frame].time, moment.action
    lettering.write_line(draw, (x + 2, y + 30), f"{time:.1f} s", size=22, width=72, color=lettering.FAINT)
    left, width = x + 80, PANEL[0] - 80
    if action is None:
        lettering.write_line(draw, (left, y + 30), "the scene", size=22, width=width, color=lettering.INK)
        return
    who = f"{action.human}: " if len(recording.scene.humans) > 1 else ""
    detail, color = moment.phase.replace("_", " "), lettering.FAINT
    if not moment.phase:
        detail = f"{action.status}: {action.reason}" if action.reason else action.status
        color = lettering.ALARM if action.status == "failed" else color
    lettering.write_line(
        draw, (left, y + 30), who + caption(action), size=22, width=width, color=lettering.INK
    )
    lettering.write_line(draw, (left, y + 55), detail, size=18, width=width, color=color)


def _rounded_corners() -> Image.Image:
    fine = 4
    mask = Image.new("L", (fine * PANEL[0], fine * PANEL[1]))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), fine * CORNER, fill=255)
    return mask.reduce(fine)
