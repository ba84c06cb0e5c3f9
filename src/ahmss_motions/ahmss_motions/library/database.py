"""This module runs transactions on a library. Writers take turns, and a reader sees whole clips or none."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, func, inspect, select
from sqlalchemy.exc import DBAPIError

from ahmss_core.extras import missing
from ahmss_motions.library import schema, vocabulary
from ahmss_motions.library.location import LibraryError, Location

PATIENCE = 60  # seconds to wait for another writer
CONNECT_PATIENCE = 10
SQLITE_HEADER = 100  # bytes
CREATION_LOCK = "ahmss_library"


class Database:
    """A database is a SQLite file or is on a server. Nothing is opened until the first transaction."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self._on_server = isinstance(location.target, URL)

    def close(self) -> None:
        if engine := vars(self).pop("_engine", None):
            engine.dispose()

    @contextmanager
    def reading(self, *, missing_ok: bool = False) -> Iterator[Connection]:
        """Open a read transaction. With `missing_ok`, or at the default place, a missing library is empty."""
        with self._transaction(missing_ok=missing_ok) as connection:
            yield connection

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Connection]:
        """Open a transaction that stores all of the block or none.

        `create` makes a library if there is none.
        """
        with self._transaction(write=True, create=create) as connection:
            yield connection
            connection.commit()

    @contextmanager
    def _transaction(
        self, *, write: bool = False, create: bool = False, missing_ok: bool = False
    ) -> Iterator[Connection]:
        try:
            if self._may_exist(create):
                with self._connect() as connection:
                    if self._begin(connection, write, create):
                        yield connection
                        return
        except DBAPIError as error:
            detail = error.orig.args[-1] if error.orig and error.orig.args else "the connection was lost"
            raise self._error(f"cannot use this motion library: {detail}") from None
        if not (missing_ok or self.location.default):
            raise self._error("there is no motion library here. `ahmss motions import` starts one")
        with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
            _create(connection)
            yield connection

    def _may_exist(self, create: bool) -> bool:
        path = self.location.target
        if not isinstance(path, Path):
            return True
        try:
            if create and self.location.default:
                path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                if create and not path.parent.is_dir():
                    raise self._error(f"there is no folder {path.parent}")
                return create
            if not path.is_file():
                raise self._error(f"a motion library is a file, such as {path / 'motions.db'}")
            if 0 < path.stat().st_size < SQLITE_HEADER:  # SQLite would write over a file of one byte
                raise self._error("cannot use this motion library: file is not a database")
        except OSError as error:
            raise self._error(f"cannot use this motion library: {error.strerror}") from None
        return True

    @cached_property
    def _engine(self) -> Engine:
        target = self.location.target
        if isinstance(target, Path):
            return create_engine("sqlite://", creator=lambda: _open_file(target), poolclass=NullPool)
        options = {"connect_timeout": CONNECT_PATIENCE, "charset": "utf8mb4"}
        options["init_command"] = (
            f"SET group_concat_max_len = {2**20}"  # for searches; MySQL's default is 1 kB
        )
        if target.password:
            options["password"] = str(target.password).encode()  # the driver would use Latin-1
        return create_engine(
            target, connect_args=options, pool_pre_ping=True, isolation_level="REPEATABLE READ"
        )

    def _connect(self) -> Connection:
        try:
            return self._engine.connect()
        except ImportError:
            raise self._error(missing("mysql", "a library on a server")) from None
        except (TypeError, ValueError, OverflowError, OSError, RuntimeError) as error:
            raise self._error(f"cannot connect with this URL: {error}") from None

    def _begin(self, connection: Connection, write: bool, create: bool) -> bool:
        """Begin a transaction, and return False if there is no library."""
        if not self._on_server:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
        if not self._is_made(connection):
            if not create:
                return False
            (self._create_on_server if self._on_server else _create)(connection)
        if write and self._on_server:
            connection.rollback()  # so that the snapshot is taken once it is this writer's turn
            connection.exec_driver_sql(f"SET innodb_lock_wait_timeout = {PATIENCE}")
            connection.execute(select(schema.marker).with_for_update())
        return True

    def _is_made(self, connection: Connection) -> bool:
        """Return whether the library exists. Raise for a database that is not ours, or of another version."""
        tables = inspect(connection).get_table_names()
        if schema.marker.name not in tables:
            if tables:
                raise self._error("this database is not a motion library, and was left as it is")
            return False
        version = connection.scalar(select(schema.marker.c.version))
        if version not in (None, schema.VERSION):
            raise self._error(
                f"this library has schema version {version}, and this AHMSS reads version {schema.VERSION}. "
                "It was left as it is. Upgrade AHMSS to use it"
            )
        return version is not None

    def _create_on_server(self, connection: Connection) -> None:
        """Create the library under a named lock.

        A server commits each new table at once, so a transaction cannot keep two makers apart.
        """
        if not connection.scalar(select(func.get_lock(CREATION_LOCK, PATIENCE))):
            raise self._error(f"another program has been creating this library for {PATIENCE} seconds")
        try:
            connection.rollback()
            if not self._is_made(connection):
                _create(connection)
                connection.commit()
        finally:
            connection.rollback()
            connection.execute(select(func.release_lock(CREATION_LOCK)))

    def _error(self, problem: str) -> LibraryError:
        return LibraryError(problem, self.location.shown)


def _open_file(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _create(connection: Connection) -> None:
    """Create the tables and the shipped vocabulary.

    The marker comes first and its version last, so the next writer finishes a library left half made.
    """
    schema.marker.create(connection, checkfirst=True)
    schema.metadata.create_all(connection)
    for table in schema.metadata.sorted_tables:
        for index in table.indexes:
            index.create(connection, checkfirst=True)
    vocabulary.ship(connection)
    connection.execute(schema.marker.insert().values(version=schema.VERSION))
