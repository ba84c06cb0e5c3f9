"""Fixtures for tests that run on real rclpy."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from testbed import Bed, BedUnavailable, Graph, prepare


@pytest.fixture(scope="session")
def bed() -> Bed:
    """ROS with the repository's packages built on it, set up on first use."""
    try:
        return prepare()
    except BedUnavailable as error:
        reason = f"no ROS test bed: {error}"
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture
def graph(bed: Bed, tmp_path: Path) -> Iterator[Graph]:
    """Starts processes on a domain of this test's own, and ends them afterwards."""
    with Graph(bed, tmp_path) as graph:
        yield graph
    print(graph.logs())  # pytest shows this if the test failed
