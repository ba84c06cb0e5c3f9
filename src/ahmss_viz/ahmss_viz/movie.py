"""This module writes a run as moving pictures: an .mp4, or a small animated .webp for a web page."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from PIL import Image, ImageDraw
from PIL.TiffImagePlugin import AppendingTiffWriter

from ahmss_core.errors import InputError
from ahmss_core.extras import missing
from ahmss_core.runs.recording import Recording
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_viz.captions import caption, under_way
from ahmss_viz.pictures import render
from ahmss_viz.rendering import lettering
from ahmss_viz.rendering.camera import Size
from ahmss_viz.shots.following import following_cameras

QUALITIES = (70, 55, 40, 25, 10)


def write_movie(
    recording: Recording, path: Path, *, size: Size = (768, 432), rate: float = 30.0
) -> list[Path]:
    """Write H.264 at about `rate` pictures a second. The time taken grows with `rate` and with the pixels."""
    try:
        import imageio_ffmpeg

        ffmpeg = imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise InputError(missing("video", "writing .mp4"), str(path)) from None
    if size[0] % 2 or size[1] % 2:
        raise InputError(f"a movie's width and height must be even, not {size[0]} by {size[1]}", str(path))
    stride = _stride(recording, rate)
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {recording.rate / stride} -i -"
    coding = "-c:v libx264 -crf 20 -pix_fmt yuv420p -movflags +faststart -f mp4"
    with replacing(path, file_kinds.MP4) as draft:
        command = [ffmpeg, "-y", "-loglevel", "error", *source.split(), *coding.split(), str(draft)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            with suppress(BrokenPipeError):  # ffmpeg gave up, and says why below
                for picture in _pictures(recording, size, stride):
                    encoder.stdin.write(picture.tobytes())
            complaint = encoder.communicate()[1].decode(errors="replace").strip()
        if encoder.returncode:
            raise InputError(f"ffmpeg could not write it: {complaint}", str(path))
    return [path]


def write_animation(
    recording: Recording,
    path: Path,
    *,
    size: Size = (560, 350),
    rate: float = 15.0,
    most_bytes: int = 2_900_000,
) -> list[Path]:
    """Write a looping WebP, at the best quality that fits in `most_bytes`."""
    stride = _stride(recording, rate)
    count = len(range(0, len(recording.frames), stride))
    # Durations are whole milliseconds, so each takes up the rounding of those before it.
    durations = np.diff(np.rint(np.arange(count + 1) * stride * 1000 / recording.rate)).astype(int)
    with (
        replacing(path, file_kinds.WEBP) as draft,
        _spooled(_pictures(recording, size, stride), draft.parent) as pictures,
    ):
        for quality in QUALITIES:
            pictures.save(
                draft, "WEBP", save_all=True, method=4, duration=durations.tolist(), quality=quality
            )
            if draft.stat().st_size <= most_bytes:
                return [path]
        problem = (
            f"the animation does not fit in {most_bytes} bytes. Lower its size or rate, or write an .mp4"
        )
        raise InputError(problem, str(path))


@contextmanager
def _spooled(pictures: Iterator[Image.Image], folder: Path) -> Iterator[Image.Image]:
    """Keep pictures in a nameless file, as the pages of a TIFF image that Pillow reads one at a time."""
    with TemporaryFile(dir=folder) as file:
        pages = AppendingTiffWriter(file)
        for picture in pictures:
            picture.save(pages, "TIFF", compression="tiff_adobe_deflate")
            pages.newFrame()
        file.seek(0)
        yield Image.open(file)


def _stride(recording: Recording, rate: float) -> int:
    """Return how many frames make one picture.

    It is a whole number, since an uneven choice of frames would judder.
    """
    return max(round(recording.rate / rate), 1)


def _pictures(recording: Recording, size: Size, stride: int) -> Iterator[Image.Image]:
    text_size = max(size[1] // 22, 8)
    at, width = (text_size, size[1] - 0.55 * text_size), size[0] - 2 * text_size
    cameras = following_cameras(recording, size)
    for world, camera in zip(recording.sampled(stride), cameras[::stride], strict=True):
        picture = render(world, camera, size, gradual=True)
        doings = dict.fromkeys(map(caption, under_way(recording.actions, world.time)))
        draw = ImageDraw.Draw(picture, "RGBA")
        draw.rectangle((0, size[1] - 1.8 * text_size, *size), fill="#ffffffc0")
        lettering.write_line(draw, at, "; ".join(doings), size=text_size, width=width, color=lettering.INK)
        yield picture
