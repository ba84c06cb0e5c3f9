import socket
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import viser
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ahmss.studio.opening import opened_in_browser
from ahmss_viz.browser.server import serving


@pytest.fixture(scope="module")
def server():
    with serving(0) as started:
        yield started


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.get_port(), timeout=30)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def open_socket(server, query, origin=None):
    address = f"127.0.0.1:{server.get_port()}"
    options = {"subprotocols": [f"viser-v{viser.__version__}"], "proxy": None, "max_size": None}
    return connect(f"ws://{address}/{query}", origin=origin or f"http://{address}", **options)


def test_it_listens_on_loopback_alone(server):
    rows = [
        line.split()
        for name in ("tcp", "tcp6")
        if (table := Path("/proc/net", name)).exists()
        for line in table.read_text().splitlines()
    ]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.get_port():04X}")]
    assert listening == [f"0100007F:{server.get_port():04X}"]


def test_it_answers_only_to_its_own_names(server):
    hosts = ("localhost:9000", "127.0.0.1:9000", "example.org", "localhost.example.org:80")
    assert [get(server, f"/?token={server.token}", Host=host).status for host in hosts] == [
        303,
        303,
        403,
        403,
    ]


@pytest.mark.parametrize("origin", ["http://example.org", "null", "http://127.0.0.1:1", "http://localhost"])
def test_a_socket_from_another_origin_is_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(server, f"?token={server.token}", origin)


def test_the_token_opens_the_page_and_the_socket(server):
    onward = get(server, f"/?token={server.token}&darkMode=1").getheader("Location")
    assert "darkMode=1" in onward
    assert get(server, onward).status == 200
    with open_socket(server, f"?token={server.token}") as own:
        assert own.recv(30)


@pytest.mark.parametrize("query", ["", "?token=", "?token=%C3%A9%FF", "?token={short}", "index.html"])
def test_without_the_token_there_is_only_advice(server, query):
    query = query.format(short=server.token[:-1])
    page = get(server, f"/{query}")
    assert (page.status, b"Open the whole address" in page.read()) == (403, True)
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(server, query)


def test_each_server_has_its_own_token(server):
    with serving(0) as other:
        assert get(other, f"/?token={server.token}").status == 403


def test_the_browser_is_given_a_private_file_and_not_the_token(server, monkeypatch):
    given = []
    monkeypatch.setattr("webbrowser.open", given.append)
    with opened_in_browser(server.url):
        file = Path(unquote(urlsplit(given[0]).path))
        assert server.token not in given[0]
        assert server.url in file.read_text()
        assert file.stat().st_mode & 0o077 == 0
    assert not file.exists()


def test_nothing_can_ask_for_a_sharing_link(server, monkeypatch):
    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *_: pytest.fail("it opened a tunnel"))
    assert server.request_share_url() is None


def test_the_port_is_free_afterwards():
    with serving(0) as server:
        port = server.get_port()
    with socket.socket() as again:
        assert again.connect_ex(("127.0.0.1", port)) != 0
