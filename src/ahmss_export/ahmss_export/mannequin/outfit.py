"""A person's looks are drawn from their id, so that they are the same in every run."""

from hashlib import sha256
from typing import NamedTuple

from ahmss_export.mesh import Color

MATERIALS = ("skin", "shirt", "trim", "trousers", "shoe", "sole", "hair", "lips", "eye", "iris")

SHIRTS = (
    *("2f8f9d", "d9594c", "e5a83b", "4a74c9", "4f9d69", "8d62b5"),
    *("e07f45", "d16b98", "7fb2d9", "a33d4f", "9aae4a", "f0ece2"),
)
TROUSERS = ("3a4a6b", "4b4e59", "4a6285", "6b6152", "3f5148")
SHOES = ("5a6270", "8a5638", "2c3a57", "9c3b35")
# Each skin tone, and hair that goes with it.
COMPLEXIONS = [
    ("e2b595", "6a452b"),
    ("dcab86", "453126"),
    ("e4b79c", "a8763c"),
    ("d39f76", "3a2c25"),
    ("b47d55", "332722"),
    ("8f5e3f", "2b2320"),
]


class Outfit(NamedTuple):
    """An outfit holds a person's colours and the length of their sleeves."""

    colors: tuple[Color, ...]
    """The colours are in the order of MATERIALS."""
    long_sleeves: bool


def outfit_of(id: str) -> Outfit:
    draw = sha256(id.encode()).digest()
    shirt, trousers, shoe = (each[draw[n] % len(each)] for n, each in enumerate((SHIRTS, TROUSERS, SHOES)))
    skin, hair = COMPLEXIONS[draw[3] % len(COMPLEXIONS)]
    colors = {
        "skin": _color(skin),
        "shirt": _color(shirt),
        "trim": _color(shirt, 0.8, 0.8, 0.8),
        "trousers": _color(trousers),
        "shoe": _color(shoe),
        "sole": _color("f2f0ea"),
        "hair": _color(hair),
        "lips": _color(skin, 0.86, 0.66, 0.68),
        "eye": _color("f7f5f2"),
        "iris": _color("2e221c"),
    }
    return Outfit(tuple(colors[name] for name in MATERIALS), long_sleeves=draw[4] % 3 == 0)


def _color(code: str, red: float = 1.0, green: float = 1.0, blue: float = 1.0) -> Color:
    r, g, b = bytes.fromhex(code)
    return red * r / 255, green * g / 255, blue * b / 255, 1.0
