"""This module defines the forms that edit a scenario, and keeps text that is typed but not applied."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any, Generic, NamedTuple, TypeVar

from ahmss_core.errors import AhmssError, InputError

Subject = TypeVar("Subject", bound=Hashable)


class Field(NamedTuple):
    """A field is one input.

    Numbers are text too: viser's number box drops a decimal point or a comma, and rounds.
    """

    label: str
    text: str
    """This is what it shows until something is typed."""
    hint: str | None = None
    choices: tuple[str, ...] = ()
    multiline: bool = False
    group: str | None = None


class Form(NamedTuple):
    """A form is a set of fields, with the function that applies their text to the scenario."""

    title: str
    """This is what a message calls it, such as "the script of ann"."""
    fields: Mapping[Any, Field]
    apply: Callable[[dict[Any, str]], None]
    """This takes the fields that were changed. It raises an AhmssError, and changes nothing, if it cannot."""


class _Typed(NamedTuple):
    base: str
    """This was the field's text when this was typed over it."""
    text: str


class FormSet(Generic[Subject]):
    """A form set is one kind of form, for each subject. Typed text stays until it is applied or discarded."""

    def __init__(self, describe: Callable[[Subject], Form | None]) -> None:
        """`describe` gives None for a subject that is not there. Its text is kept in case it comes back."""
        self.describe = describe
        self._typed: dict[Subject, dict[Any, _Typed]] = {}

    def type(self, subject: Subject, key: Any, field: Field, text: str) -> None:
        """Record that `text` has been typed into a field."""
        typed = self._typed.setdefault(subject, {})
        typed[key] = _Typed(field.text, text)
        if text == field.text:
            del typed[key]

    def changes(self, subject: Subject, form: Form) -> dict[Any, str]:
        """Return the text of each field that differs from the scenario's."""
        texts = {
            key: _merged(base, text, form.fields[key].text) if form.fields[key].multiline else text
            for key, (base, text) in self._typed.get(subject, {}).items()
            if key in form.fields
        }
        return {key: text for key, text in texts.items() if text != form.fields[key].text}

    def discard(self, subject: Subject) -> None:
        self._typed.pop(subject, None)

    def discard_fields(self, subject: Subject, keys: Iterable[Any]) -> None:
        for key in keys:
            self._typed.get(subject, {}).pop(key, None)

    def apply(self, subject: Subject) -> bool:
        """Apply what is typed in a subject's form, and return whether there was anything."""
        form = self.describe(subject)
        if changes := form and self.changes(subject, form):
            assert form
            form.apply(changes)
        self.discard(subject)
        return bool(changes)

    def unapplied(self) -> Iterator[tuple[Subject, Form]]:
        for subject in [subject for subject, typed in list(self._typed.items()) if typed]:
            if (form := self.describe(subject)) and self.changes(subject, form):
                yield subject, form

    def apply_all(self) -> None:
        for subject, form in self.unapplied():
            try:
                self.apply(subject)
            except AhmssError as error:
                cause = error.problem if isinstance(error, InputError) else str(error)
                advice = f"Mend or discard what is typed in {form.title}"
                raise InputError(f"{cause.removesuffix('.')}. {advice}") from None


def _merged(base: str, typed: str, now: str) -> str:
    """Return a three-way merge by lines, for text that changed while something was typed over it."""
    if now == base:
        return typed
    lines = base.splitlines()
    (our_kept, ours), (their_kept, theirs) = (
        _line_changes(lines, each.splitlines()) for each in (typed, now)
    )
    merged: list[str] = []
    for index in range(len(lines) + 1):
        added = ours.get(index, [])
        nested = list(takewhile(lambda line: line.startswith(" "), added))  # in the block above them
        merged += [*nested, *(line for line in theirs.get(index, []) if line not in added)]
        merged += added[len(nested) :]
        if index in our_kept & their_kept:
            merged.append(lines[index])
    return "\n".join(merged)


def _line_changes(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """Return the indices of the lines that stay, and the new lines by the index that they come before."""
    kept, added = set[int](), {}
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            kept.update(range(start, end))
        else:
            added[start] = new[new_start:new_end]
    return kept, added
