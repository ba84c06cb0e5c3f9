"""This is the library as its users see it. Each call is one transaction."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self, TypeVar

from sqlalchemy import Connection

from ahmss_core.body.motion import Excerpt, Motion, MotionRequest
from ahmss_core.errors import InputError
from ahmss_motions.library import chains, clips, excerpts, names, query, search
from ahmss_motions.library.annotations import (
    Annotation,
    Link,
    Term,
    body_part,
    compose,
    time_sequence,
    values_in,
)
from ahmss_motions.library.clips import Entry
from ahmss_motions.library.database import Database
from ahmss_motions.library.location import locate
from ahmss_motions.library.search import Match
from ahmss_motions.library.vocabulary import Vocabulary, new_type

T = TypeVar("T")


class Library:
    """A motion library is at a path or URL, or else at AHMSS_LIBRARY, or else in the user's data folder.

    Nothing is opened until it is used, and only `add` and `extend_vocabulary` create a library.
    """

    def __init__(self, location: str | Path | None = None) -> None:
        self._database = Database(locate(location))

    def __str__(self) -> str:
        """Return where the library is, without any password."""
        return self._database.location.shown

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the connections to a server. The next call makes a new one."""
        self._database.close()

    def add(
        self,
        name: str,
        motion: Motion,
        annotations: Iterable[Term] = (),
        *,
        origin: str = "imported",
        source: str = "",
        replace: bool = False,
    ) -> Entry:
        """Store a clip with only the annotations given. With `replace`, the user's earlier ones stay."""
        name = names.checked_name(name)
        names.checked_text(source, "a clip's source")
        clips.check_origin(origin)
        clips.check_motion(motion)
        with self._database.writing(create=True) as connection:
            vocabulary = Vocabulary(connection)
            wanted = compose(vocabulary, _several(annotations))
            clips.write(connection, name, motion, origin, source, replace)
            clip = self._find(connection, name)
            _check_times(clip.entry, wanted)
            chains.add(connection, vocabulary, clip.id, wanted)
        return clip.entry

    def check_room(self, name: str, *, replace: bool = False) -> None:
        """Raise what `add` would about the name or the library, before a motion is worked out."""
        name = names.checked_name(name)
        with self._database.reading(missing_ok=True) as connection:
            clips.replaced(connection, name, replace)

    def annotate(
        self,
        name: str,
        *terms: Term,
        start: float | None = None,
        end: float | None = None,
        parts: Iterable[str] = (),
        chain: bool = False,
        remove: bool = False,
    ) -> list[Annotation]:
        """Add an annotation for each term, or with `chain` one that links them all. Return them.

        The seconds from `start` to `end`, and the body `parts`, are chained to each.
        With `remove`, the annotations that start that way are removed and returned instead.
        """
        with self._database.writing() as connection:
            clip, vocabulary = self._find(connection, name), Vocabulary(connection)
            tail: list[Link] = [body_part(part) for part in dict.fromkeys(_several(parts))]
            if start is not None or end is not None:
                if not remove:
                    excerpts.frames_between(clip.entry, start, end)
                tail.insert(0, time_sequence((start or 0.0, clip.entry.seconds if end is None else end)))
            wanted = compose(vocabulary, terms, chain=chain, tail=tail)
            if not wanted or (not terms and wanted[0].links[0].kind == "time_sequence"):
                raise InputError("say what to annotate the clip with, such as 'happy' or 'action/wave'")
            if remove:
                return chains.remove(connection, clip.id, wanted)
            _check_times(clip.entry, wanted)
            chains.add(connection, vocabulary, clip.id, wanted)
        return wanted

    def remove(self, *clip_names: str) -> None:
        """Remove all of these clips, or none if a name is unknown."""
        with self._database.writing() as connection:
            for clip in {self._find(connection, name) for name in clip_names}:
                clips.remove(connection, clip)

    def entries(self) -> list[Entry]:
        """Return every clip's entry, sorted by name."""
        with self._database.reading() as connection:
            return clips.entries(connection)

    def entry(self, name: str) -> Entry:
        with self._database.reading() as connection:
            return self._find(connection, name).entry

    def annotations(self, name: str) -> list[Annotation]:
        """Return a clip's annotations: the user's own, and then the computed ones."""
        with self._database.reading() as connection:
            return list(chains.read(connection, self._find(connection, name).id))

    def motion(self, name: str) -> Motion:
        with self._database.reading() as connection:
            clip = self._find(connection, name)
            return clips.read(connection, clip, 0, clip.entry.frames - 1)

    def search(self, *terms: str, minimum: float = 0.0) -> list[Match]:
        """Return the clips that match at least `minimum` percent of the terms, best first.

        A term is a word of the vocabulary, or a clip's name or a part of it.
        """
        if not 0 <= minimum <= 100:
            raise InputError(f"the minimum is a percentage from 0 to 100, not {minimum:g}")
        with self._database.reading() as connection:
            return search.ranked(connection, query.parse_with_names(connection, " ".join(terms)), minimum)

    def excerpt(self, request: MotionRequest) -> Excerpt:
        """Return the named clip or the query's best match, cut to what was asked for or was annotated."""
        with self._database.reading() as connection:
            return excerpts.answer(connection, request, str(self))

    def vocabulary(self, *, missing_ok: bool = False) -> dict[str, list[str]]:
        """Return each category's subcategories. With `missing_ok`, a missing library has the shipped ones."""
        with self._database.reading(missing_ok=missing_ok) as connection:
            return {category: list(words) for category, words in Vocabulary(connection).ids.items()}

    def extend_vocabulary(self, *types: str) -> list[str]:
        """Add each `CATEGORY/SUBCATEGORY`. Return those that were new."""
        wanted = [new_type(each) for each in types]
        with self._database.writing(create=True) as connection:
            vocabulary = Vocabulary(connection)
            return ["/".join(each) for each in wanted if vocabulary.add(*each)]

    def _find(self, connection: Connection, name: str) -> clips.Stored:
        return clips.find(connection, name, str(self))


def _several(given: Iterable[T]) -> Iterable[T | str]:
    """Return a lone string in a list, since it is not meant letter by letter."""
    return [given] if isinstance(given, str) else given


def _check_times(entry: Entry, wanted: list[Annotation]) -> None:
    for annotation in wanted:
        for spans in values_in(annotation.links, "time_sequence"):
            excerpts.frames_between(entry, *spans[-1])
