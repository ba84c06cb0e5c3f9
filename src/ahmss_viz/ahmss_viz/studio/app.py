"""Lays the studio out, and draws it some thirty times a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from ahmss_viz.browser.server import serving
from ahmss_viz.browser.views import WorldView, overview, rgb
from ahmss_viz.doings import captions
from ahmss_viz.studio.desk import Desk, paragraph
from ahmss_viz.studio.films import Source
from ahmss_viz.studio.marks import MarksView
from ahmss_viz.studio.panels import (
    acting,
    adding,
    clips,
    editing,
    file,
    knowledge,
    playback,
    posing,
    scripts,
    view,
)
from ahmss_viz.studio.project import Project
from ahmss_viz.studio.saving import Shelf
from ahmss_viz.studio.tools import Tools

FRAME = 1 / 30


@contextmanager
def studio(source: Source, tools: Tools, port: int, shelf: Shelf | None = None) -> Iterator[str]:
    """Serve it for as long as the block lasts. Yield its address."""
    with serving(port) as server:
        desk, closed = Desk(server, source, tools), Event()
        screen = _Screen(desk, shelf)
        screen.draw(0.0)
        thread = Thread(target=screen.keep_drawing, args=[closed], daemon=True)
        thread.start()
        try:
            yield server.url
        finally:
            closed.set()
            thread.join()


class _Screen:
    def __init__(self, desk: Desk, shelf: Shelf | None) -> None:
        self._desk, gui, source = desk, desk.gui, desk.source
        self._world = WorldView(desk.server, overview([source.layout]))
        self._marks = MarksView(desk.server.scene)
        gui.set_panel_label("AHMSS studio")
        gui.main_panel.dock_right()
        gui.main_panel.set_width(390)
        if isinstance(source, Project) and shelf:
            file.build(desk, source, shelf)
        acting.choosers(desk)
        tabs = gui.add_tab_group()
        with tabs.add_tab("Act"):
            acting.build(desk)
        with tabs.add_tab("Edit"):
            adding.build(desk)
            editing.build(desk)
        if isinstance(source, Project):
            with tabs.add_tab("Script"):
                scripts.build(desk, source)
            with tabs.add_tab("Type"):
                knowledge.build(desk, source)
        with tabs.add_tab("Clips"):
            clips.build(desk)
            posing.build(desk)
        with tabs.add_tab("View"):
            view.build(desk)
            self._notes = gui.add_html("")
        playback.build(desk)
        empty = not source.layout.people
        desk.say(
            "Start under Edit: add things and a person."
            if empty
            else "Click an object to use it, or the floor to walk."
        )
        # So that the first visitor sees it from the start.
        if not source.live:
            desk.player.pause_at(0.0)

    def keep_drawing(self, closed: Event) -> None:
        before = monotonic()
        while not closed.wait(max(before + FRAME - monotonic(), 1e-3)):
            now = monotonic()
            with self._desk.reporting():
                self.draw(min(now - before, 0.25))
            before = now

    def draw(self, seconds: float) -> None:
        desk, player = self._desk, self._desk.player
        waiting = player.time >= player.film.span[1]
        for film in {desk.source, player.film}:
            film.work(player.time, FRAME * (2.0 if waiting or not player.playing else 0.4))
        player.advance(seconds)
        desk.work()
        for watcher in desk.watchers:
            with desk.reporting():
                watcher()
        world = player.world
        for retouch in desk.retouches:
            world = retouch(world)
        with desk.server.atomic():
            self._world.show(world, captions(player.film.records, world.time))
            notes = self._marks.show(desk.marks)
        self._notes.content = "".join(paragraph(each.text, f"rgb{rgb(each.color)}") for each in notes)
