"""Fixtures for tests that run on real rclpy."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from running import unless_unavailable
from testbed import Bed, Graph, prepare


@pytest.fixture(scope="session")
def bed() -> Bed:
    """ROS with the repository's packages built on it, set up on first use."""
    with unless_unavailable():
        return prepare()


@pytest.fixture
def graph(bed: Bed, tmp_path: Path) -> Iterator[Graph]:
    """Starts processes on a domain of this test's own, and ends them afterwards."""
    with Graph(bed, tmp_path) as graph:
        yield graph
    print(graph.logs())  # pytest shows this if the test failed
