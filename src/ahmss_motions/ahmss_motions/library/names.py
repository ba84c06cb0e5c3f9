"""The rules for clips' names and for free text are applied here, so that every database behaves alike."""

import re
import unicodedata

from ahmss_core.errors import InputError
from ahmss_motions.library.schema import MAX_NAME

MAX_TEXT = 1000
# A script splits on white space, = and commas, an object file gives $ a meaning, and - starts an option.
_UNUSABLE = r"[\s=,]|^[-$]"


def composed(name: str) -> str:
    """Return a name in Unicode's NFC. Some file systems give é as two characters, and a keyboard as one."""
    return unicodedata.normalize("NFC", name)


def folded(text: str) -> str:
    return composed(text.casefold())


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else "_" for each in text)


def is_usable(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME and name.isprintable() and not re.search(_UNUSABLE, name)


def usable_name(stem: str) -> str:
    """Return a stem as a name that a script can say. "Happy Walk (1)" gives Happy_Walk_1."""
    stem = composed(stem)
    if is_usable(stem):
        return stem
    return re.sub(r"[\s=,$()\[\]{}'\"_]+", "_", printable(stem)).strip("_-")[:MAX_NAME] or "clip"


def checked_name(name: str) -> str:
    if not is_usable(composed(name)):
        raise InputError(
            f"{name[: 2 * MAX_NAME]!r} cannot be a clip's name, which has 1 to {MAX_NAME} characters, no "
            f"blanks, commas or =, and does not start with - or $. Try '{usable_name(name)}'"
        )
    return composed(name)


def checked_text(text: str, what: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f"{what} may be at most {MAX_TEXT} characters long, not {len(text)}")
    if any(unicodedata.category(each) in ("Cc", "Cs") and each not in "\t\r\n" for each in text):
        raise InputError(f"{what} has a control character, or bytes that are not text: {text!r}")
    return text


def words_of(text: str) -> str:
    """Return folded words with a blank on each side, so that one phrase can be looked for in another."""
    words = re.findall(r"""[^\s_,.;:=!?()\[\]"'/-]+""", folded(text))
    return f" {' '.join(words)} " if words else ""
