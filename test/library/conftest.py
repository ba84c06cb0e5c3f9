import os
from uuid import uuid4

import mariadb_server
import pytest

from ahmss_motions.library import Library


@pytest.fixture(scope="session")
def mariadb_port(tmp_path_factory):
    if not mariadb_server.program("mariadbd"):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("mariadbd is not installed: apt-get install mariadb-server")
    with mariadb_server.serving(tmp_path_factory.mktemp("mariadb")) as port:
        yield port


@pytest.fixture
def server_url(mariadb_port):
    """Of an empty database."""
    name = f"clips_{uuid4().hex}"
    with mariadb_server.connect(mariadb_port) as connection:
        connection.query(f"CREATE DATABASE {name}")
    return f"mysql://{mariadb_server.USER}:{mariadb_server.PASSWORD}@127.0.0.1:{mariadb_port}/{name}"


@pytest.fixture(params=["sqlite", "mariadb"])
def location(request, tmp_path):
    """Where there is no library yet."""
    if request.param == "mariadb":
        return request.getfixturevalue("server_url")
    return str(tmp_path / "my clips?.db")


@pytest.fixture
def library(location):
    with Library(location) as opened:
        yield opened
