"""Finds the floors of a world at every height, the flights that join them, and what is on which.

A level is one piece of floor with room to stand, and a flight is the stairs, slope or ladder between two.
`finding` works them out from the fixed solids, and the result is kept until a fixed object changes. The world
does not store anyone's level: it is the one under their pelvis (`locating`). Algorithms see it at z = 0
(`lowering`), and main sees true heights.
"""

from ahmss_core.geometry.levels.finding import levels_of
from ahmss_core.geometry.levels.locating import (
    floor_under,
    is_on_another_level,
    level_at,
    level_of,
    level_of_person,
    top_of,
    why_no_floor,
)
from ahmss_core.geometry.levels.lowering import EDGE, lowered
from ahmss_core.geometry.levels.model import GROUND_LEVEL, DeadEnd, Flight, Level, Levels

__all__ = [
    "EDGE",
    "GROUND_LEVEL",
    "DeadEnd",
    "Flight",
    "Level",
    "Levels",
    "floor_under",
    "is_on_another_level",
    "level_at",
    "level_of",
    "level_of_person",
    "levels_of",
    "lowered",
    "top_of",
    "why_no_floor",
]
