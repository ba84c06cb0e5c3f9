import pytest
import staged


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return staged.load(tmp_path_factory.mktemp("staged"))
