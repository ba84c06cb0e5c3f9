"""This module writes publications as one MCAP file that `ros2 bag play` takes.

Its metadata is rosbag2's version 8, its chunks are compressed with zstd, and latched topics are marked
transient local.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from logging import getLogger
from os.path import lexists
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Self

from rosbags import interfaces
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from ahmss_core.errors import InputError
from ahmss_export import file_kinds
from ahmss_export.atomic import BAG_SCRATCH
from ahmss_export.overwriting import Output, check_outputs
from ahmss_export.signals import signals_held
from ahmss_export.topics import Publication, Topic
from ahmss_export.topics.cdr import typestore

VOLATILE_DEPTH = 100
FOREVER = interfaces.QosTime(9223372036, 854775807)  # as rmw writes it


class Bag:
    """A bag is a context manager: however its block is left, `path` is an indexed bag of whole `write`s.

    One that an exception cuts short never takes an older file's place: it is put beside that.
    A thread does the writing, since Ctrl-C only ever interrupts the main one, and a tick should not
    wait for the disk. Until the end the file lies in a hidden folder beside `path`.
    """

    def __init__(self, path: Path, namespace: str) -> None:
        self._path = path
        self._namespace = "".join(f"/{word}" for word in namespace.split("/") if word)
        self._queue: SimpleQueue[tuple[int, list[Publication]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._record, name="bag")
        self._opened = threading.Event()
        self._error: Exception | None = None
        self._cut_short = False

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._opened.wait()
        except BaseException as error:
            self.__exit__(type(error))
            raise
        self._check()
        return self

    def write(self, stamp: int, publications: Iterable[Publication]) -> None:
        """Queue publications with a stamp in nanoseconds.

        Raise InputError once the file cannot be written.
        """
        self._check()
        self._queue.put((stamp, list(publications)))

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        with signals_held():
            self._cut_short = raised is not None
            self._queue.put(None)
            self._thread.join()
        self._check()

    def _check(self) -> None:
        error = self._error
        if isinstance(error, OSError):
            raise InputError(f"cannot be written: {error.strerror or error}", str(self._path)) from error
        if error:
            raise error

    def _record(self) -> None:
        try:
            check_outputs([Output(self._path, file_kinds.BAG)])
            target = self._path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=BAG_SCRATCH, dir=target.parent) as scratch:
                # rosbags makes a folder, and names the file after it. The file holds the metadata too.
                folder = Path(scratch, target.stem)
                writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
                writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
                with writer:
                    self._opened.set()
                    self._drain(writer)
                beside = self._cut_short and target.exists()
                saved = (folder / f"{folder.name}.mcap").replace(_beside(target) if beside else target)
                if beside:
                    getLogger(__name__).warning("%s is as it was. The frames so far are in %s", target, saved)
        except Exception as error:
            self._error = error
        finally:
            self._opened.set()

    def _drain(self, writer: Writer) -> None:
        connections: dict[Topic, interfaces.Connection] = {}
        while batch := self._next():
            stamp, publications = batch
            for topic, data in publications:
                if topic not in connections:
                    name = topic.name if topic.name.startswith("/") else f"{self._namespace}/{topic.name}"
                    connections[topic] = writer.add_connection(
                        name, topic.type, typestore=typestore(), offered_qos_profiles=[_qos(topic)]
                    )
                writer.write(connections[topic], stamp, data)

    def _next(self) -> tuple[int, list[Publication]] | None:
        """Return the next batch, or None once the block is left or the program ends without leaving it."""
        while threading.main_thread().is_alive() or not self._queue.empty():
            with suppress(Empty):
                return self._queue.get(timeout=0.2)
        self._cut_short = True
        return None


def _beside(older: Path) -> Path:
    paths = (older.with_stem(f"{older.stem}.partial{number if number > 1 else ''}") for number in count(1))
    return next(path for path in paths if not lexists(path))


def _qos(topic: Topic) -> interfaces.Qos:
    durability = interfaces.QosDurability
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=topic.latched or VOLATILE_DEPTH,
        reliability=interfaces.QosReliability.RELIABLE,
        durability=durability.TRANSIENT_LOCAL if topic.latched else durability.VOLATILE,
        deadline=FOREVER,
        lifespan=FOREVER,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=FOREVER,
        avoid_ros_namespace_conventions=False,
    )
