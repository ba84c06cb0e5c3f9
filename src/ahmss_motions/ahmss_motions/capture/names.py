"""This module reads hints from a joint's name. Rigs disagree on words, so structure has the last say."""

import re
from functools import lru_cache
from typing import NamedTuple

from ahmss_core.skeleton import Side

# Longest match first. One word may stand for several of our joints.
WORDS: dict[str, tuple[str, ...]] = {
    word: tuple(roles.split())
    for roles, words in {
        "hip": "upleg upperleg legupper thigh femur hip",
        "knee": "lowleg loleg lowerleg leglower shin calf tibia knee",
        "hip knee": "leg",
        "ankle": "ankle foot",
        "foot": "toe ball forefoot",
        "collar": "collar clavicle clav scapula",
        "collar shoulder": "shoulder",
        "shoulder": "uparm upperarm armupper shldr humerus bicep arm",
        "elbow": "forearm lowarm loarm lowerarm armlower elbow radius ulna",
        "wrist": "wrist hand",
        "palm": "fingerbase",
        "neck": "neck",
        "head": "head skull",
        "thumb": "thumb",
        "index": "index",
        "middle": "middle mid",
        "ring": "ring",
        "pinky": "pinky little",
        "finger": "finger",
        "other": "hipjoint buttock pelvis armature",
    }.items()
    for word in words.split()
}
FINGER_WORDS = ("thumb", "index", "middle", "mid", "ring", "pinky", "little", "fingerbase", "finger")
HELPER_WORDS = {"twist", "roll", "end", "nub", "tip", "top", "ik", "pole", "target", "dummy", "site", "share"}
SIDE_WORDS: dict[str, Side] = {"l": "left", "left": "left", "lf": "left", "lt": "left"}
SIDE_WORDS |= {"r": "right", "right": "right", "rt": "right"}
_BY_PRECEDENCE = [*FINGER_WORDS, "toe", *sorted(WORDS, key=len, reverse=True)]


class Hint(NamedTuple):
    """A hint holds the side, and those of our joints, that a name suggests."""

    side: Side | None
    roles: tuple[str, ...]
    helper: bool
    """This is true of a joint that is there for the skin or the animator, and not for the anatomy."""
    stem: str
    """The stem is the name's letters in lower case, without the words for a side."""


@lru_cache(maxsize=4096)
def hint(name: str) -> Hint:
    own = name.rpartition(":")[2]
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", own)]
    side = next((SIDE_WORDS[word] for word in words if word in SIDE_WORDS), None)
    joined = "".join(word for word in words if word not in SIDE_WORDS)
    for glued in filter(None, (re.match(r"(left|right|l|r)(.*)", word) for word in words)):
        if side is None and glued[2].startswith(tuple(WORDS)):  # as in `lfemur`
            side = SIDE_WORDS[glued[1]]
    roles = next((WORDS[word] for word in _BY_PRECEDENCE if word in joined), ())
    return Hint(side, roles, not own or own.startswith("__") or bool(HELPER_WORDS & set(words)), joined)


def without_shared_prefix(names: list[str]) -> list[str]:
    """Return names without a prefix that nearly all have, as in `Harmony_Head`, since it is no hint."""
    starts = [re.split(r"(?<=[_ :|])", name, maxsplit=1)[0] for name in names]
    shared = max(set(starts) - {""}, key=starts.count, default="")
    if starts.count(shared) <= 0.8 * sum(map(bool, names)):
        return names
    return [name.removeprefix(shared) for name in names]
