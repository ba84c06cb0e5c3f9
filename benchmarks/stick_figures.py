"""Draws spans of tracks as rows of stick figures, at the same shares of each span."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from marker_track import RATE, Span, Track
from PIL import Image, ImageDraw

MOMENTS = 9
WIDTH, HEIGHT, PIXELS_A_METRE = 150, 215, 110
COLOURS = {"right": "#2060c0", "left": "#d03030"}
LIMBS = (("hip", "knee", "ankle", "foot"), ("shoulder", "elbow", "wrist"))


def sheet(rows: Sequence[tuple[str, Track, Span]]) -> Image.Image:
    """Every labelled row from the side, then from the front, as the person faces halfway through."""
    image = Image.new("RGB", (MOMENTS * WIDTH, 2 * len(rows) * HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    for row, (view, (label, track, span)) in enumerate(product(("side", "front"), rows)):
        floor = (row + 1) * HEIGHT - 8
        draw.line((0, floor, image.width, floor), "grey")
        draw.text((4, row * HEIGHT), f"{label}, {view}", "black")
        for column, frame in enumerate(np.linspace(*span, MOMENTS).round().astype(int)):
            towards = np.radians(track.heading[sum(span) // 2] + (90 if view == "front" else 0))
            _figure(draw, track, frame, towards, ((column + 0.5) * WIDTH, floor))
            draw.text((column * WIDTH + 4, row * HEIGHT + 12), f"{(frame - span.first) / RATE:.2f} s", "grey")
    return image


def _figure(
    draw: ImageDraw.ImageDraw, track: Track, frame: int, towards: float, origin: tuple[float, float]
) -> None:
    """`towards` is the heading that points to the right of the picture."""
    at = {}
    for name, points in track.points.items():
        across = (points[frame] - track.pelvis[frame])[:2] @ (np.cos(towards), np.sin(towards))
        at[name] = (origin[0] + PIXELS_A_METRE * across, origin[1] - PIXELS_A_METRE * points[frame, 2])
    trunk = [at[name] for name in ("left_hip", "right_hip", "right_shoulder", "left_shoulder", "left_hip")]
    draw.line(trunk, "black", 2)
    draw.line([tuple(np.mean(trunk[2:4], axis=0)), at["head"]], "black", 2)
    x, y = at["head"]
    draw.ellipse((x - 7, y - 7, x + 7, y + 7), "white", "black", 2)
    for (side, colour), limb in product(COLOURS.items(), LIMBS):
        for start, end in pairwise(limb):
            draw.line([at[f"{side}_{start}"], at[f"{side}_{end}"]], colour, 3)
