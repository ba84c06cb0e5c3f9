"""Keeps linear algebra on the calling thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes milliseconds


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Limit BLAS to one thread in a block. On a plan's small matrices, more only spin and double its cost."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
