import sys
from pathlib import Path

import pytest
import staged

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return staged.load(tmp_path_factory.mktemp("staged"))
