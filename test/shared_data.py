"""Capture and tools that lie beside the repository, in ../shared. CI must have them; a user need not."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
MOCAP = SHARED / "mocap"

needs_shared = pytest.mark.needs_shared.with_args
"""Marks a test with the path that it needs."""


def require(path):
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {path}")
