"""Follows who waits for whom, so that a cycle of waiting is seen before it becomes a deadlock."""

from collections.abc import Mapping
from typing import NamedTuple


class WaitGraph(NamedTuple):
    """Has an edge from each person who is blocked to the person or robot in their way."""

    edges: Mapping[str, str]

    def leads(self, first: str, last: str) -> bool:
        """Tell whether `first` waits for `last`, directly or through others.

        If so, `last` must not wait for `first`, which would close a cycle.
        """
        seen = set()
        while first in self.edges and first not in seen:
            seen.add(first)
            first = self.edges[first]
            if first == last:
                return True
        return False
