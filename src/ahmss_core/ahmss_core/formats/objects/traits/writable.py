"""The trait `writable` lets a few lines be written on an object's top with a pen.

The file may give the frame `page`, with x away from the writer. The tool has the frame `nib`.
"""

from itertools import product
from typing import Any

import numpy as np

from ahmss_core.file_model import FileModel
from ahmss_core.formats.objects.traits.subject import SELF, Knowledge, Subject
from ahmss_core.spatial import Pose, about_z

STATE, FRAME = "written", "page"
WORDS = (4, 6, 3), (6, 2, 5), (3, 5, 5)  # the letters of each word, line by line
LINE_LETTERS = 15  # spaces included
# These are metres.
LETTER, LINE = 0.0065, 0.018  # from one to the next
PEN_STROKE = 0.009, 0.0018, 0.001
PEN_LIFT = 0.008
SLANT = -20  # degrees
RETURN = 0.16  # of a line's time, in which the pen goes back to start the next
INK = "#1b2f86"


class Options(FileModel):
    pass


def knowledge(subject: Subject, options: Options) -> Knowledge:
    found, part = subject.lacking(state={STATE: 0}), ""
    if FRAME in subject.file.frames:
        page, part = subject.world.frame(SELF, FRAME), subject.file.frames[FRAME].part
    else:
        x, y, z = subject.middle_of_top()
        page = Pose((x, y, z), about_z(np.pi))
        found["frames"] = {FRAME: subject.posed("", page)}
    parts, shapes = dict[str, Any](), dict[str, Any]()
    for line, word in product(range(len(WORDS)), range(len(WORDS[0]))):
        name, letters, first = (
            f"word_{line + 1}_{word + 1}",
            WORDS[line][word],
            sum(WORDS[line][:word]) + word,
        )
        share = _share(line, first + letters / 2)
        # It is hidden until the pen passes, since a stretch hides its shapes at zero and below.
        stretch = {"joint": "stretch", "axis": "z", "state": STATE, "span": (share / (share - 1.0), 1.0)}
        parts[name] = subject.posed(part, page @ Pose(_place(line, first))) | stretch
        shapes[name] = {"part": name, "box": PEN_STROKE, "rpy": (0, 0, SLANT), "color": INK, "solid": False}
        shapes[name] |= {"repeat": {"count": 2 * letters - 1, "by": (0.0, -LETTER / 2, 0.0)}}
    file = subject.stock("writable")
    _, _, writing, _, _ = phases = file.data["affordances"]["write"]["phases"]
    (key,) = writing["human"]["with"]["keys"]
    writing["human"]["with"]["keys"] = keys = [key | each for each in _course()]
    for phase, end in ((phases[0], keys[0]), (phases[3], keys[-1])):
        phase["human"]["with"]["keys"] = [key | {"offset": end["offset"]}]
    return Knowledge(found | {"shapes": shapes}, [file], parts)


def _place(line: float, letter: float, up: float = 0.0) -> tuple[float, float, float]:
    """Return where a letter is on the page, whose x points away from the writer."""
    return ((len(WORDS) - 1) / 2 - line) * LINE, (LINE_LETTERS / 2 - letter) * LETTER, up


def _share(line: int, letter: float) -> float:
    """Return the share of the writing at which the pen is at a letter."""
    return (line + (1.0 - RETURN) * letter / LINE_LETTERS) / (len(WORDS) - RETURN)


def _course() -> list[dict[str, Any]]:
    """Return the pen's keys: along each line, and through the air to the next."""
    keys = []
    for line in range(len(WORDS)):
        keys += [(_place(line, letter), _share(line, letter)) for letter in (0, LINE_LETTERS)]
        keys.append((_place(line + 0.5, LINE_LETTERS / 2, PEN_LIFT), (keys[-1][1] + _share(line + 1, 0)) / 2))
    return [
        {"offset": [round(each, 4) for each in place], "when": round(when, 4)} for place, when in keys[:-1]
    ]
