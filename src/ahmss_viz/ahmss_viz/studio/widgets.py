"""This module reuses widgets when a part of a panel is built again.

A new widget would lose the cursor, the keys on their way to it, an open list, and whether a folder is open.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from itertools import count
from typing import Any, NamedTuple

import viser

UPDATED = "content", "options", "hint", "visible", "disabled"
"""These arguments can be changed in a widget that is there. A change of most others makes a new one."""
FIRST_STATE = "initial_value", "expand_by_default"


class Widget(NamedTuple):
    """This is a widget's handle, with the arguments that it was last asked for with."""

    handle: Any
    arguments: dict[str, Any]


Widgets = dict[Hashable, Widget]


@dataclass
class _Build:
    before: Widgets
    made: Widgets = field(default_factory=dict)


class ReusingGui:
    """This stands in for viser's GUI. While it is `rebuilding`, its `add_` methods reuse what is there."""

    def __init__(self, gui: viser.GuiApi) -> None:
        self._gui = gui
        self._build: _Build | None = None
        self._subjects: tuple[Hashable, ...] = ()

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._gui, name)
        return partial(self._add, self._build, found) if self._build and name.startswith("add_") else found

    @contextmanager
    def rebuilding(self, widgets: Widgets) -> Iterator[None]:
        """Bring `widgets` in line with those that the block adds, and remove the others."""
        self._build = build = _Build(dict(widgets))
        try:
            yield
        finally:
            self._build = None
            for unused in reversed(build.before.values()):  # what is in a folder goes before the folder
                unused.handle.remove()
            widgets.clear()
            widgets.update(build.made)

    @contextmanager
    def about(self, subject: Hashable) -> Iterator[None]:
        """Keep the widgets that the block adds from being reused for another subject."""
        outer, self._subjects = self._subjects, (*self._subjects, subject)
        try:
            yield
        finally:
            self._subjects = outer

    def _add(self, build: _Build, add: Callable[..., Any], *values: Any, **options: Any) -> Any:
        bound = signature(add).bind(*values, **options)
        bound.apply_defaults()
        arguments = bound.arguments
        changing = FIRST_STATE if add.__name__ == "add_button_group" else (*UPDATED, *FIRST_STATE)
        fixed = repr([each for each in arguments.items() if each[0] not in changing])
        kind = self._gui._get_container_uuid(), self._subjects, add.__name__, fixed
        key = next((kind, number) for number in count() if (kind, number) not in build.made)
        if old := build.before.pop(key, None):
            handle = old.handle
            _update(old, arguments)
            handle.order = len(build.made)
        else:
            handle = add(*values, **options | {"order": len(build.made)})
        build.made[key] = Widget(handle, arguments)
        return handle


def _update(widget: Widget, arguments: dict[str, Any]) -> None:
    """Make a widget as if it were new, but for what the user has typed into it."""
    handle, before = widget
    handle._impl.update_cb.clear()
    for name in UPDATED:
        if arguments.get(name) != before.get(name):
            setattr(handle, name, arguments[name])
    is_typed_in = isinstance(handle, viser.GuiTextHandle) and handle.value != before["initial_value"]
    if (value := arguments.get("initial_value")) is not None and not is_typed_in and value != handle.value:
        handle.value = value
