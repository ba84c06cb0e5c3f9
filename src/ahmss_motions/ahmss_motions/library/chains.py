"""A clip's annotations are stored as rows: one for each link, which points to the next."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, func, select

from ahmss_core.errors import InputError
from ahmss_motions.library import values
from ahmss_motions.library.annotations import Annotation, Link
from ahmss_motions.library.names import words_of
from ahmss_motions.library.schema import annotation_types, annotations
from ahmss_motions.library.vocabulary import TECHNICAL, Vocabulary

MAX_ANNOTATIONS = 2000  # on one clip


def read(connection: Connection, clip: int) -> dict[Annotation, list[int]]:
    """Return each annotation with the ids of its rows: the user's own first, then oldest first."""
    query = select(annotations, annotation_types.c.category, annotation_types.c.subcategory)
    query = query.join(annotation_types).where(annotations.c.clip_id == clip)
    rows = {row.id: row for row in connection.execute(query.order_by("computed", annotations.c.id))}
    followers = {row.next for row in rows.values()}
    found = {}
    for head in [id for id in rows if id not in followers]:
        chain = [rows.pop(head)]
        while chain[-1].next in rows:
            chain.append(rows.pop(chain[-1].next))
        found[Annotation(tuple(map(_link, chain)), chain[0].computed)] = [row.id for row in chain]
    return found


def _link(row: Any) -> Link:
    kind = row.subcategory if row.category == TECHNICAL and row.subcategory in values.FORMS else "double"
    return Link(row.category, row.subcategory, *values.restored(kind, row.description, row.value))


def add(connection: Connection, vocabulary: Vocabulary, clip: int, wanted: Iterable[Annotation]) -> None:
    """Store annotations on a clip. What it has already is not stored twice."""
    held = read(connection, clip)
    new = [each for each in dict.fromkeys(wanted) if each not in held]
    if len(held) + len(new) > MAX_ANNOTATIONS:
        raise InputError(f"a clip may have at most {MAX_ANNOTATIONS} annotations")
    id = connection.scalar(select(func.max(annotations.c.id))) or 0  # safe, since writers take turns
    rows = []
    for annotation in new:
        for place, link in enumerate(annotation.links, 1):
            id += 1
            description, value = link.fields()
            rows.append(
                {
                    "id": id,
                    "next": id + 1 if place < len(annotation.links) else None,
                    "clip_id": clip,
                    "type_id": vocabulary.id_of(link.category, link.subcategory),
                    "description": description,
                    "value": value,
                    "words": searchable(link),
                    "computed": annotation.computed,
                }
            )
    if rows:
        connection.execute(annotations.insert(), rows)


def searchable(link: Link) -> str:
    return words_of(str(link.value) if link.kind in values.TEXTS else link.description)


def remove(connection: Connection, clip: int, unwanted: Iterable[Annotation]) -> list[Annotation]:
    """Remove each annotation that starts as an unwanted one does. Return those that went."""
    held = read(connection, clip)
    gone: dict[Annotation, list[int]] = {}
    for pattern in unwanted:
        found = {each: ids for each, ids in held.items() if _starts_as(each, pattern)}
        if not found:
            raise InputError(f"the clip has no annotation {pattern}. `ahmss motions show` lists them")
        gone |= found
    for ids in gone.values():
        connection.execute(annotations.delete().where(annotations.c.id.in_(ids)))
    return list(gone)


def _starts_as(annotation: Annotation, pattern: Annotation) -> bool:
    """Return whether an annotation starts as a pattern does. A bare type stands for any link of that type."""
    return len(pattern.links) <= len(annotation.links) and all(
        wanted == link or (not link.kind and wanted == Link(link.category, link.subcategory))
        for wanted, link in zip(pattern.links, annotation.links, strict=False)
    )
