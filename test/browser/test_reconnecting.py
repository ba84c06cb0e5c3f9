"""A page says when it has lost the studio, and finds its way back if that is safe."""

import socket
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from scenes import scene
from visitor import Visitor

import ahmss.studio
from ahmss_viz.browser.server import serving

HAS_A_PERSON = "() => window.__viserMutable?.scene.getObjectByProperty('isSkinnedMesh', true)"


class Tunnel(ThreadingTCPServer):
    """Forwards a port of this machine, as ssh does, and keeps what the browser sends."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.target, self.open, self.sent = None, [], b""

    def lead_to(self, port):
        self.target = port
        while self.open:
            with suppress(OSError):
                self.open.pop().shutdown(socket.SHUT_RDWR)


class Forwarder(BaseRequestHandler):
    def handle(self):
        if self.server.target is None:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            self.server.open.append(self.request)
            Thread(target=self.pass_back, args=[far], daemon=True).start()
            while data := self.request.recv(65536):
                self.server.sent += data
                far.sendall(data)

    def pass_back(self, far):
        with suppress(OSError):
            while data := far.recv(65536):
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def tunnel():
    with Tunnel() as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_page_comes_back_after_a_drop_and_a_restart_and_tells_a_stranger_nothing(
    browser, tunnel, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = scene(tmp_path, ann={"at": [0, 0]})
    with serving(0) as server:
        port = server.get_port()
    with ahmss.studio.edit(path, port) as first:
        tunnel.lead_to(urlsplit(first.url).port)
        user = Visitor(
            browser, first.url.replace(f":{tunnel.target}/", f":{tunnel.server_address[1]}/"), (900, 500)
        )
        user.tab("Script")
        user.field("Script").fill("wait seconds=1")
        user.shows("not saved")
        tunnel.lead_to(None)
        user.is_told("The connection to the studio is lost")
        tunnel.lead_to(urlsplit(first.url).port)
        user.is_told("Reconnected.")
        expect(user.field("Script")).to_have_value("wait seconds=1")
        user.page.wait_for_function(HAS_A_PERSON)
    user.is_told("If the studio has ended, start it again")

    with serving(0) as stranger:
        tunnel.sent = b""
        tunnel.lead_to(stranger.get_port())
        user.is_told("Open the whole address that the studio printed")
        assert b"/rejoin" in tunnel.sent and first.url.partition("token=")[2].encode() not in tunnel.sent

    with ahmss.studio.edit(path, urlsplit(first.url).port) as second:
        assert second.url != first.url
        tunnel.lead_to(urlsplit(second.url).port)
        user.is_told("The studio was restarted")
        user.press("Save")
        user.is_told("Saved")
