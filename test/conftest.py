import pytest

import ahmss


@pytest.fixture(scope="session")
def room():
    return ahmss.run("room", rate=30)
