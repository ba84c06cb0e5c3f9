"""This module's viser server answers only its own page, and only those who have its token.

The token stays in the address. A cookie would also be sent to any other account's port on this machine.
"""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from http import HTTPStatus
from io import StringIO
from secrets import compare_digest
from typing import cast
from urllib.parse import parse_qsl, urlencode

import viser
from websockets.asyncio.server import Server, ServerConnection
from websockets.http11 import Request, Response

from ahmss_core.errors import InputError
from ahmss_viz.browser.rejoining import Secrets

LOOPBACK = "127.0.0.1"
OWN_NAMES = (LOOPBACK, "localhost")
OFFLINE = "default-src {} 'unsafe-inline' 'wasm-unsafe-eval' blob: data:"
"""This is a content security policy. viser's page unpacks its own code, and so needs inline scripts."""
NO_TOKEN = """\
This AHMSS studio needs its token.

Open the whole address that was printed in the terminal where it was started. It ends in ?token=...
Each start makes a new token, so an address from an earlier one no longer works.

If someone else started this studio, start your own with `ahmss studio`. It takes the next free port.
"""

Handler = Callable[[ServerConnection, Request], Response | None]


class PrivateServer(viser.ViserServer):
    """This server is guarded before anything is put into it, and never makes a sharing link."""

    def __init__(self, port: int, script: str = "") -> None:
        """The page runs `script` before viser's own."""
        super().__init__(LOOPBACK, port, verbose=False)
        try:
            secrets = Secrets(self.get_port() if port else None)
            self.token = secrets.token
            head = f'<script>{{const REJOIN_KEY = "{secrets.key}";\n{script}}}</script></head>'
            guard = partial(_guard, secrets, head.encode())
            asyncio.run_coroutine_threadsafe(_install(guard), self.get_event_loop()).result()
        except BaseException:
            self.stop()
            raise

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.get_port()}/?token={self.token}"

    def request_share_url(self, verbose: bool = True) -> None:
        """Do nothing. Hiding the button is not enough, since any client may send the request."""

    def disconnect_share_url(self) -> None:
        """Do nothing, since there is never a sharing link."""


@contextmanager
def serving(port: int, script: str = "") -> Iterator[PrivateServer]:
    """Yield a server on that port or the next free one. With 0, any free port is used."""
    if not 0 <= port <= 65535:
        raise InputError(f"a port is from 0 to 65535, not {port}")
    with redirect_stdout(StringIO()):  # viser prints a banner of its own
        server = PrivateServer(port, script)
    try:
        server.gui.configure_theme(show_logo=False, show_share_button=False, brand_color=(47, 111, 190))
        yield server
    finally:
        with redirect_stdout(StringIO()):
            server.stop()


async def _install(guard: Callable[[Handler, ServerConnection, Request], Response | None]) -> None:
    """Put a guard before every request to the server.

    viser has no hook for requests, and keeps its listener only in a task of this event loop. If that ever
    changes, this raises, and nothing is served.
    """
    frames = (frame for task in asyncio.all_tasks() for frame in task.get_stack())
    (listener,) = {each for frame in frames for each in frame.f_locals.values() if isinstance(each, Server)}
    listener.process_request = partial(guard, cast(Handler, listener.process_request))
    for connection in listener.handlers:  # these came before the guard
        connection.transport.abort()


def _guard(
    secrets: Secrets, end_of_head: bytes, serve: Handler, connection: ServerConnection, request: Request
) -> Response | None:
    """Answer a request for the page or for the websocket. None lets a websocket open."""
    host, origins = ",".join(request.headers.get_all("Host")), request.headers.get_all("Origin")
    # Another name that resolves to this machine is another site. The port may be a tunnel's.
    if host.partition(":")[0] not in OWN_NAMES or any(each != f"http://{host}" for each in origins):
        return connection.respond(HTTPStatus.FORBIDDEN, "The studio answers only its own page.\n")
    path, _, parameters = request.path.partition("?")
    query, token = dict(parse_qsl(parameters)), secrets.token
    if path == "/rejoin":
        return connection.respond(HTTPStatus.OK, json.dumps(secrets.answer(query.get("challenge", ""))))
    if not compare_digest(query.get("token", "").encode(errors="replace"), token.encode()):
        return connection.respond(HTTPStatus.FORBIDDEN, NO_TOKEN)
    if "Accept-Encoding" in request.headers:  # the page is to be changed, and is packed already
        del request.headers["Accept-Encoding"]
    if (response := serve(connection, request)) is None:
        return None
    if response.status_code == HTTPStatus.OK:
        response.body = bytes(response.body).replace(b"</head>", end_of_head, 1)
        del response.headers["Content-Length"]
        response.headers["Content-Length"] = str(len(response.body))
    # viser's page would leave the token out of its socket's address, unless it is given that address.
    if query.get("websocket") != (socket := f"ws://{host}/?token={token}"):
        response = connection.respond(HTTPStatus.SEE_OTHER, "")
        response.headers["Location"] = f"/?{urlencode(query | {'websocket': socket})}"
    # Else the page could load from another server, or a frame could steal the user's clicks.
    response.headers["Content-Security-Policy"] = OFFLINE.format("'self'") + "; frame-ancestors 'none'"
    response.headers["Cache-Control"] = "no-store"  # the page holds a key
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
