from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import viser

from ahmss_viz.browser.server import serving

CONNECT = """([url, protocol]) => new Promise(answer => {
    const socket = new WebSocket(url.replace("http", "ws"), [protocol]);
    socket.onopen = () => answer("open");
    socket.onerror = () => answer("refused");
})"""


@pytest.fixture
def other_site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_another_site_cannot_connect_or_frame_the_studio(browser, other_site):
    page, protocol = browser.new_page(viewport={"width": 300, "height": 200}), f"viser-v{viser.__version__}"
    with serving(0) as server:
        url = server.url
        page.goto(other_site)
        assert page.evaluate(CONNECT, [url, protocol]) == "refused"
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.evaluate("url => document.body.innerHTML = `<iframe src=${url}></iframe>`", url)

        bare = url.partition("?")[0]
        page.goto(bare)
        assert "Open the whole address" in page.content()
        assert page.evaluate(CONNECT, [bare, protocol]) == "refused"

        page.goto(url)
        assert page.evaluate(CONNECT, [url, protocol]) == "open"
        fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'loaded', () => 'refused')"
        assert page.evaluate(fetch, other_site) == "refused"
