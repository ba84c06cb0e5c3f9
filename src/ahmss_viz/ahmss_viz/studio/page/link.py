"""This module passes JSON between the studio and its scripts in the page, over viser's websocket."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import viser
from viser._messages import GuiUpdateMessage, Message

SCRIPTS = "link", "status", "folders", "input", "rejoin", "lens", "timeline"


@dataclass
class StudioMessage(Message, include_in_scene_serialization=False):
    """This message goes either way. `link.js` takes it out before viser's page sees it."""

    topic: str
    json: str

    def redundancy_key(self) -> str:
        """Return the key by which viser keeps the last message of each topic, for pages that open later."""
        return f"studio:{self.topic}"


def page_scripts() -> str:
    """Return the JavaScript that the studio's page runs before viser's own."""
    own = (files(__package__) / f"{name}.js" for name in SCRIPTS)
    return "\n".join(each.read_text("utf-8") for each in (files("ahmss_viz.browser") / "fading.js", *own))


class PageLink:
    """A page link tells every open page the studio's state, and hears what the user does in any of them."""

    def __init__(self, server: viser.ViserServer, queue: Callable[[Callable[[], object]], None]) -> None:
        """The work that a page's message calls for is given to `queue`."""
        self._socket, self._queue = server._websock_server, queue
        self._told: dict[str, str] = {}
        self._works: dict[str, Callable[[Any], object]] = {}
        self._socket.register_handler(StudioMessage, self._heard)

    def tell(self, topic: str, value: object) -> None:
        """Send a topic's value, if it has changed."""
        if (text := json.dumps(value)) != self._told.get(topic):
            self._told[topic] = text
            self._socket.queue_message(StudioMessage(topic, text))

    def on(self, topic: str, work: Callable[[Any], object]) -> None:
        """Set what is done with each value that a page sends on a topic."""
        self._works[topic] = work

    def on_input(self, handle: Any, work: Callable[[Any], object]) -> None:
        """Set what is done with each value that a page gives a widget, whatever the widget holds by then."""

        def heard(_client: int, message: GuiUpdateMessage) -> None:
            if message.uuid == handle._impl.uuid:
                self._queue(lambda: work(message.updates["value"]))

        self._socket.register_handler(GuiUpdateMessage, heard)

    def send_again(self, handle: Any) -> None:
        """Send a widget's value to every page. viser sends none that it takes a page to have."""
        self._socket.queue_message(GuiUpdateMessage(handle._impl.uuid, {"value": handle.value}))

    def _heard(self, _client: int, message: StudioMessage) -> None:
        if work := self._works.get(message.topic):
            self._queue(lambda: work(json.loads(message.json)))
