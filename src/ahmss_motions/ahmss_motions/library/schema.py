"""These are the library's tables. Any change to them, or to how frames are packed, needs a new VERSION.

A row of `frames` holds up to 256 frames. A frame is 103 little-endian doubles: the pelvis's position, 22
local quaternions (w, x, y, z) and 12 finger channels.

A row of `annotations` is one link of a chain, and points to the `next`. A number is its `value`. A string,
vector or quaternion is its `description`, as typed. A body part is its name and its index in those two, and
a time sequence is its spans and their total seconds.
"""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.dialects.mysql import MEDIUMBLOB, MEDIUMTEXT

VERSION = 1
MAX_NAME = 100
MAX_WORD = 40

metadata = MetaData()


def _table(name: str, *columns: Any) -> Table:
    # A server's usual collation would take "Walk", "walk" and "wälk" for one name. SQLite does not.
    return Table(
        name, metadata, *columns, mysql_engine="InnoDB", mysql_charset="utf8mb4", mysql_collate="utf8mb4_bin"
    )


def _column(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


marker = _table("ahmss_library", _column("version", Integer, primary_key=True, autoincrement=False))

characters = _table(
    "characters",
    _column("id", Integer, primary_key=True),
    _column("digest", String(64), unique=True),
    _column("stature", Double),
)

joints = _table(
    "joints",
    _column("character_id", ForeignKey("characters.id"), primary_key=True),
    _column("name", String(MAX_WORD), primary_key=True),
    Column("parent", String(MAX_WORD)),
    *(_column(axis, Double) for axis in "xyz"),
    _column("body_part", String(MAX_WORD)),
)

clips = _table(
    "clips",
    _column("id", Integer, primary_key=True),
    _column("name", String(MAX_NAME), unique=True),
    _column("character_id", ForeignKey("characters.id"), index=True),
    _column("rate", Double),
    _column("frames", Integer),
    _column("origin", String(MAX_WORD)),
    _column("source", Text),
)

frames = _table(
    "frames",
    _column("clip_id", ForeignKey("clips.id"), primary_key=True),
    _column("chunk", Integer, primary_key=True, autoincrement=False),
    _column("data", LargeBinary().with_variant(MEDIUMBLOB(), "mysql")),
)

annotation_types = _table(
    "annotation_types",
    _column("id", Integer, primary_key=True),
    _column("category", String(MAX_WORD)),
    _column("subcategory", String(MAX_WORD)),
    UniqueConstraint("category", "subcategory"),
)

annotations = _table(
    "annotations",
    _column("id", Integer, primary_key=True, autoincrement=False),
    Column("next", Integer),  # not a foreign key, which InnoDB would check row by row as a chain is deleted
    _column("clip_id", ForeignKey("clips.id"), index=True),
    _column("type_id", ForeignKey("annotation_types.id")),
    _column("description", Text().with_variant(MEDIUMTEXT(), "mysql")),
    Column("value", Double),
    _column("words", Text),  # the description as a search sees it
    _column("computed", Boolean),
    Index("by_type", "type_id", "clip_id", "value"),
)
