"""Works out which item of a changed list is which of the old one, so that each can keep its comments."""

import re
from difflib import SequenceMatcher, get_close_matches
from typing import Any

SIMILAR = 0.7  # difflib's ratio, above which an item counts as a changed copy of another


def origins_of_items(old: list[Any], new: list[Any]) -> list[int | None]:
    """Return each new item's old index, or None if it was added, by difflib's sequence matching."""
    if len(old) == len(new) and all(re.fullmatch(r"[-+.\de]+", str(each)) for each in old):
        return list(range(len(old)))  # the numbers of a vector do not change places
    before, after = [*map(repr, old)], [*map(repr, new)]
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    origins: dict[int, int] = {}
    for tag, start, end, new_start, new_end in opcodes:
        if tag == "equal":
            origins |= zip(range(new_start, new_end), range(start, end), strict=True)
    for cutoff in (1.0, SIMILAR):  # moved, and then changed as well
        for index in (index for index in range(len(new)) if index not in origins):
            taken = set(origins.values())
            left = {before[each]: each for each in reversed(range(len(old))) if each not in taken}
            for match in get_close_matches(after[index], left, 1, cutoff):
                origins[index] = left[match]
    for _, start, end, new_start, new_end in opcodes:  # written over
        taken = set(origins.values())
        unmatched = [index for index in range(new_start, new_end) if index not in origins]
        origins |= zip(unmatched, (each for each in range(start, end) if each not in taken), strict=False)
    return [origins.get(index) for index in range(len(new))]
