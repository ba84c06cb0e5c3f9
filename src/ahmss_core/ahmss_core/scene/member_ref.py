"""Names a member of an object, which files and commands write as OBJECT.MEMBER."""

from functools import lru_cache
from typing import NamedTuple


class MemberRef(NamedTuple):
    """Names an object's part, frame, grip, surface or state. A `member` of "" means the object itself."""

    object: str
    member: str = ""

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> "MemberRef":
        thing, _, member = text.partition(".")
        return MemberRef(thing, member)
