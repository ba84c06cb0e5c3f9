"""This module reads the lines and numbers of a capture file. Every complaint names its line."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.formats.sources import note_source
from ahmss_core.formats.yaml_text.document import is_file
from ahmss_core.math.arrays import Array

MAX_BYTES = 256_000_000
MAX_SKELETON_BYTES = 2_000_000
MAX_LINES = 8_000_000
MAX_LINE_LENGTH = 1_000_000
LARGEST = 1e9
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Text:
    """A text holds the lines of a capture file that is within our limits of size."""

    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        if not is_file(path):
            raise InputError("there is no such file", str(path))
        try:
            if path.stat().st_size > max_bytes:
                raise InputError(
                    f"the file is larger than {max_bytes:,} bytes, which is the limit", str(path)
                )
            # Only joint names can be other than ASCII, and a mangled letter in one does no harm.
            content = note_source(path).read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
        if "\0" in content[:1000]:
            raise self.error("not UTF-8 text. If it is UTF-16, save it as UTF-8", 0)
        if content.count("\n") > MAX_LINES:
            raise InputError(f"the file has more than {MAX_LINES:,} lines. Split it", str(path))
        self.ends_whole = content[-1:].isspace()
        self.lines = content.rstrip(" \t\n\0\x1a").split("\n")
        if len(longest := max(self.lines, key=len)) > MAX_LINE_LENGTH:
            problem = f"a line may have at most {MAX_LINE_LENGTH:,} characters"
            raise self.error(problem, self.lines.index(longest))

    def error(self, problem: str, line: int) -> InputError:
        """Return an InputError that names a line. `line` counts from zero."""
        return InputError(problem, f"{self.path}:{line + 1}")

    def numbers(self, words: Sequence[str], line: int, count: int, of: str) -> Array:
        """Return exactly `count` finite numbers, or raise InputError.

        `of` says what they are, for the error.
        """
        try:
            values = np.array(words, dtype=float)
            if len(values) == count and np.abs(values).max(initial=0.0) < LARGEST:
                return values
        except ValueError:
            pass
        for word in words:
            if not (_NUMBER.fullmatch(word) and abs(float(word)) < LARGEST):
                raise self.error(f"in {of}, {_misreading(word)}", line)
        cut = ": the file is cut short" if line == len(self.lines) - 1 and len(words) < count else ""
        raise self.error(f"{of} should have {count} numbers, not {len(words)}{cut}", line)

    def refuse_cut_number(self, earlier: Sequence[str]) -> None:
        """Raise InputError if the last number has fewer decimals than usual, as in a file cut inside it."""
        decimals = {len(word.partition(".")[2]) for word in earlier}
        last = self.lines[-1].split()[-1]
        fixed = len(earlier) >= 8 and len(set(earlier)) > 1 and len(decimals) == 1
        if not self.ends_whole and fixed and len(last.partition(".")[2]) < min(decimals):
            raise self.error(f"the file is cut short in the number {last}", len(self.lines) - 1)


def _misreading(word: str) -> str:
    shown = repr(word[:40])
    if re.fullmatch(r"[-+]?\d+,\d+", word):
        return f"{shown} has a decimal comma. Export it with points"
    if re.fullmatch(r"[-+]?[\d.]+[-+.][\d.+-]*\d", word[:80]) and not _NUMBER.fullmatch(word):
        return f"{shown} is two numbers run together. Put a space between them"
    return f"{shown} is not a finite number below {LARGEST:g}"
