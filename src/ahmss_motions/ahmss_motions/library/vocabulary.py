"""The controlled vocabulary is the annotation types that a library knows, and the words that name them."""

import re
from typing import NamedTuple

from sqlalchemy import Connection, select

from ahmss_core.body.motion import BODY_PARTS
from ahmss_core.errors import InputError, unknown_name
from ahmss_motions.library.names import folded
from ahmss_motions.library.schema import MAX_WORD, annotation_types

TECHNICAL, MEASURE = "technical", "measure"
MAX_TYPES = 2000

# The paper gives every category but `measure`, the technical types, and two words each of locomotion,
# action, emotion and gesture. The rest are ours.
# No subcategory is in two categories, so each can be written bare.
SHIPPED = {
    "locomotion": "standing walking running jumping crawling sitting lying climbing turning",
    "action": "take grasp reach pick_up put_down carry lift push pull throw catch kick punch open close "
    "turn_on turn_off fill drink eat sit stand_up crouch look wave point clap dance",
    "emotional": "happy sad angry fear surprise disgust interest bored tired neutral",
    "gesture": "iconic emblematic deictic metaphoric beat",
    "effect": "friendly dominant submissive calm lively threatening comic",
    MEASURE: "duration speed left_contact right_contact",
    TECHNICAL: "integer double string vector quaternion body_part time_sequence",
}


class ParsedTerm(NamedTuple):
    """This is a term taken apart. With no subcategory, it names a whole category."""

    category: str
    subcategory: str
    detail: str


def ship(connection: Connection) -> None:
    rows = [{"category": c, "subcategory": s} for c, words in SHIPPED.items() for s in words.split()]
    connection.execute(annotation_types.insert(), rows)


class Vocabulary:
    """This is the vocabulary as one transaction sees it. It is never kept longer, as anyone may extend it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.ids: dict[str, dict[str, int]] = {}
        for id, category, subcategory in connection.execute(select(annotation_types).order_by("id")):
            self.ids.setdefault(category, {})[subcategory] = id

    def id_of(self, category: str, subcategory: str) -> int:
        if category not in self.ids:
            raise InputError(unknown_name("category", category, self.ids))
        if subcategory not in self.ids[category]:
            problem = unknown_name(f"subcategory of {category}", subcategory, self.ids[category])
            raise InputError(f"{problem} `ahmss motions vocabulary --add` adds one")
        return self.ids[category][subcategory]

    def read(self, term: str) -> ParsedTerm:
        """Parse `WORD[:DETAIL]`, where the word is a category, a subcategory, both, or a body part."""
        word, detail = _cut(term)
        category, slash, subcategory = word.partition("/")
        if word in self.ids and detail:  # emotional:happy is emotional/happy
            subcategory, detail = _cut(detail)
        elif word in self.ids:
            return ParsedTerm(word, "", "")
        elif word in BODY_PARTS and not detail:
            return ParsedTerm(TECHNICAL, "body_part", word)
        elif not slash:
            category, subcategory = self._category_of(word), word
        self.id_of(category, subcategory)
        return ParsedTerm(category, subcategory, detail)

    def _category_of(self, word: str) -> str:
        found = [category for category, words in self.ids.items() if word in words]
        if len(found) > 1:
            raise InputError(f"'{word}' is ambiguous. Write {' or '.join(f'{c}/{word}' for c in found)}")
        if word in BODY_PARTS:
            raise InputError(f"the body part '{word}' takes nothing after it")
        if not found:
            problem = unknown_name("word", word, {*self.ids, *self._subcategories(), *BODY_PARTS})
            raise InputError(f"{problem} `ahmss motions vocabulary --add` adds one")
        return found[0]

    def _subcategories(self) -> list[str]:
        return [word for words in self.ids.values() for word in words]

    def add(self, category: str, subcategory: str) -> bool:
        """Add a type, and return False if it is there already."""
        if subcategory in self.ids.get(category, ()):
            return False
        taken = self._subcategories()
        if len(taken) >= MAX_TYPES:
            raise InputError(f"a vocabulary may have at most {MAX_TYPES} types")
        if category in (*taken, *BODY_PARTS):
            raise InputError(f"'{category}' is a subcategory or a body part, so it cannot be a category")
        if subcategory in (*self.ids, category, *BODY_PARTS):
            raise InputError(f"'{subcategory}' is a category or a body part, so it cannot be a subcategory")
        id = 1 + max(id for words in self.ids.values() for id in words.values())
        row = {"id": id, "category": category, "subcategory": subcategory}
        self._connection.execute(annotation_types.insert(), row)
        self.ids.setdefault(category, {})[subcategory] = id
        return True


def new_type(text: str) -> tuple[str, str]:
    """Return the category and subcategory that `CATEGORY/SUBCATEGORY` would add."""
    word = rf"([^\W\d]\w{{0,{MAX_WORD - 1}}})"
    if not (found := re.fullmatch(f"{word}/{word}", folded(text))):
        raise InputError(
            f"{text!r} is not CATEGORY/SUBCATEGORY. Each is one word of at most {MAX_WORD} letters, "
            "digits and _, and does not start with a digit"
        )
    return found[1], found[2]


def _cut(term: str) -> tuple[str, str]:
    word, *detail = re.split("[:=]", term, maxsplit=1)
    return folded(word.strip()), "".join(detail)
