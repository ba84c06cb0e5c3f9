"""This module writes text on pictures, in the font that comes with Pillow."""

import unicodedata
from functools import cache

from PIL import ImageDraw, ImageFont

INK, FAINT, ALARM = "#1f2733", "#6b7585", "#c0392b"


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def write_line(
    draw: ImageDraw.ImageDraw, at: tuple[float, float], text: str, *, size: int, width: float, color: str
) -> None:
    """Write from the left end of a baseline. Text that is too wide is set smaller, and then cut short."""
    # The font has no accents, and would draw a box for each.
    text = "".join(
        letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter)
    )
    smallest = round(0.8 * size)
    while size > smallest and _font(size).getlength(text) > width:
        size -= 1
    while len(text) > 4 and _font(size).getlength(text) > width:
        text = text[:-4] + "..."
    draw.text(at, text, fill=color, font=_font(size), anchor="ls")
