"""This module holds what the panels share. One thread does all the work: viser's callbacks only queue it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from itertools import count
from math import inf
from queue import SimpleQueue
from traceback import print_exc
from typing import Any, cast

import numpy as np
import viser

from ahmss_core.errors import AhmssError, InputError
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import World
from ahmss_viz.rendering.storeys import Storeys
from ahmss_viz.studio.forms.model import Field, FormSet
from ahmss_viz.studio.marks import Mark
from ahmss_viz.studio.page.link import PageLink
from ahmss_viz.studio.picking import Hit, far_wall, pick
from ahmss_viz.studio.player import Player
from ahmss_viz.studio.sources.base import EditableSource
from ahmss_viz.studio.tasks import Tasks
from ahmss_viz.studio.tools import StudioTools
from ahmss_viz.studio.widgets import ReusingGui, Widgets
from ahmss_viz.studio.wording import as_sentences

GREY, ORANGE, RED = "#5c636a", "#b35c00", "#c92a2a"


def paragraph(text: str, color: str = GREY) -> str:
    """Return escaped text as HTML.

    Apart from the timeline, no text gets into the page's HTML by another way.
    """
    style = f"margin:0 10px 8px;font-size:12px;white-space:pre-wrap;overflow-wrap:anywhere;color:{color}"
    return f'<div role="note" style="{style}">{escape(text)}</div>'


class UIContext:
    """The UI context is the state that the panels share, and their helpers for making widgets."""

    def __init__(self, server: viser.ViserServer, source: EditableSource, tools: StudioTools) -> None:
        self.server, self.source, self.tools = server, source, tools
        self._reusing = ReusingGui(server.gui)
        self.gui, self.about = cast(viser.GuiApi, self._reusing), self._reusing.about
        self.player, self.tasks = Player(source), Tasks(self.reporting)
        self.said = ""
        """This is the message that is shown."""
        self.selected, self.person = FLOOR, ""
        self.chosen_storey: float | None = None
        """This is the height of the highest storey to show. Without it, that depends on where someone is."""
        self.lens: str | None = None
        """This is the camera that is being looked through, if any."""
        self.on_escape: Callable[[], None] = lambda: None
        self.on_click: Callable[[Hit], None] = lambda _: None
        self.on_floor_click: Callable[[Hit, list[str]], None] = lambda _hit, _tabs: None
        """This gets a click on the floor and the open tabs, once it is known to be no double click."""
        self.awaiting_click: Callable[[Hit], None] | None = None
        """This gets the next click, in place of `on_click`, while the message that asked for it is shown."""
        self.world_filters: list[Callable[[World], World]] = []
        """Each of these may change the world as it is drawn."""
        self.marks: dict[str, list[Mark]] = {}
        self.watchers: list[Callable[[], None]] = []
        """These are called before each frame is drawn."""
        self.forms: list[FormSet[Any]] = []
        self.collectors: list[Callable[[], None]] = []
        """Each of these hands what has been typed to its forms. They are called before each job."""
        self._kept_inputs: dict[Hashable, tuple[str, Any]] = {}
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._floor_click: tuple[Hit, list[str]] | None = None
        self._messages = count()
        self.page = PageLink(server, self._jobs.put)
        self.page.on("click", self._clicked)
        self.page.on("single click", self._clicked_once)
        self.page.on("escape", self._escape)
        self.page.on("undo", lambda _: self.say("A running scene has no undo."))  # a project replaces this
        server.scene.on_click()(lambda _: None)  # so that viser finds the rays, which `input.js` sends on

    @property
    def highest_shown(self) -> float:
        """Return the storey above which all is cut away, so as not to hide who is selected, or who acts."""
        if self.lens:
            return inf
        if self.chosen_storey is not None:
            return self.chosen_storey
        world = self.player.world
        watched = next((each for each in (self.selected, self.person) if each in world.people), None)
        return Storeys.of(world).shown_for(world, watched) if watched else inf

    def say(self, text: str, color: str = "#1a1b1e") -> None:
        """Show a message over the 3D view, until the next one."""
        self.said, self.awaiting_click = text, None
        self.page.tell("status", {"text": text, "color": color, "number": next(self._messages)})
        self.server.flush()

    def say_problem(self, problem: str) -> None:
        layout = self.source.layout
        self.say(as_sentences(problem, {*layout.things, *layout.people}), RED)

    def note(self, text: str, color: str = GREY) -> viser.GuiHtmlHandle:
        return self.gui.add_html(paragraph(text, color))

    def note_while(self, condition: Callable[[], bool], text: str) -> None:
        note = self.note(text)
        self.watchers.append(lambda: setattr(note, "visible", condition()))

    def input(self, field: Field) -> Any:
        if field.choices:
            choices = list(dict.fromkeys([*field.choices, field.text]))
            return self.gui.add_dropdown(field.label, choices, initial_value=field.text, hint=field.hint)
        return self.gui.add_text(field.label, field.text, multiline=field.multiline, hint=field.hint)

    def kept_input(self, key: Hashable, field: Field) -> Any:
        """Add an input that still holds what was typed or chosen when its section is built afresh."""
        default, old = self._kept_inputs.get(key, ("", None))
        kept = old and old.value != default and (old.value in field.choices or not field.choices)
        with self.about(key):
            handle = self.input(field._replace(text=old.value) if kept else field)
        self._kept_inputs[key] = field.text, handle
        return handle

    def has_unapplied_text(self) -> bool:
        return any(True for forms in self.forms for _ in forms.unapplied())

    def queued(self, work: Callable[[Any], object]) -> Callable[[Any], None]:
        """Return a viser callback that queues `work` for the drawing thread.

        Events that our own changes set off have no client, and are ignored.
        """
        return lambda event: self._jobs.put(lambda: work(event)) if event.client else None

    def button(self, label: str, work: Callable[[], object], **options: Any) -> viser.GuiButtonHandle:
        button = self.gui.add_button(label, **options)
        button.on_click(self.queued(lambda _: work()))
        return button

    def buttons(self, label: str, works: Mapping[str, Callable[[], object]]) -> None:
        group = self.gui.add_button_group(label, list(works))
        # Which button it was is read now: by the time that the job runs, another may have been pressed.
        group.on_click(lambda event: self._jobs.put(works[group.value]) if event.client else None)

    def watch(self, handle: Any, work: Callable[[Any], object]) -> None:
        # The value is read now: by the time that the job runs, a section may have set it back.
        handle.on_update(lambda event: self._jobs.put(partial(work, handle.value)) if event.client else None)

    def section(self, inputs: Callable[[], object], build: Callable[[], None]) -> None:
        """Add a part of the current panel, which is built again whenever its inputs change.

        Widgets of the same kind and label as before stay in the page, unless they are `about` something else.
        """
        holder, widgets, built_from = self.gui.add_folder(None), Widgets(), [object()]

        def refresh() -> None:
            if (now := inputs()) != built_from[0]:
                built_from[0] = now
                with holder, self._reusing.rebuilding(widgets):
                    build()

        self.watchers.append(refresh)

    def show_layout(self) -> None:
        """Show the world that edits apply to."""
        self.player.show(self.source)
        if not self.source.live:
            self.player.pause_at(0.0)

    def work(self) -> None:
        """Run the queued jobs, and then make sure that the selection and the acting person still exist."""
        while not self._jobs.empty():
            job = self._jobs.get()
            with self.reporting():
                for collect in self.collectors:
                    collect()
                job()
            self.source.work(self.player.time, 0.0)
        layout = self.source.layout
        if self.selected not in (*layout.things, *layout.people):
            self.selected = FLOOR
        if self.person not in layout.people:
            self.person = next(iter(layout.people), "")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error as a message, in place of raising it."""
        try:
            yield
        except AhmssError as error:
            self.say_problem(error.problem if isinstance(error, InputError) else str(error))
        except Exception as error:  # a fault of ours must not cost the user their unsaved work
            print_exc()
            self.say(f"Something went wrong: {error!r}. The terminal has the details.", RED)

    def _clicked(self, click: dict[str, Any]) -> None:
        world, origin, direction = self.player.world, np.array(click["origin"]), np.array(click["direction"])
        self._floor_click = None
        if self.player.source is not self.source:
            return
        if self.lens:  # a ray would pass through walls that look solid
            self.say(f"This is the view of {self.lens}. Press Esc to click in the free view.")
            return
        hit = pick(world, origin, direction, self.highest_shown)
        if hit and not self.awaiting_click:
            hit = far_wall(world, hit) or hit
            self._floor_click = (hit, click["tabs"]) if hit.id == FLOOR else None
        if hit and not self._floor_click:
            handle, self.awaiting_click = self.awaiting_click or self.on_click, None
            handle(hit)

    def _clicked_once(self, _: None) -> None:
        click, self._floor_click = self._floor_click, None
        if click:
            self.on_floor_click(*click)

    def _escape(self, _: None) -> None:
        if self.awaiting_click:
            self.say("Cancelled. Nothing was changed.")
        else:
            self.on_escape()
