"""This module lays the studio out, and draws it some thirty times a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from ahmss_viz.browser.server import serving
from ahmss_viz.browser.views import WorldView, overview, rgb
from ahmss_viz.captions import captions
from ahmss_viz.studio.marks import MarksView
from ahmss_viz.studio.page.link import page_scripts
from ahmss_viz.studio.panels import (
    acting,
    adding,
    clips,
    editing,
    file,
    knowledge,
    lens,
    playback,
    posing,
    scripts,
    storeys,
    traits,
    view,
    world_file,
)
from ahmss_viz.studio.sources.base import EditableSource
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.saving import ProjectSaver
from ahmss_viz.studio.tools import StudioTools
from ahmss_viz.studio.ui_context import UIContext, paragraph

FRAME = 1 / 30


@contextmanager
def studio(
    source: EditableSource, tools: StudioTools, port: int, saver: ProjectSaver | None = None
) -> Iterator[str]:
    """Serve the studio for as long as the block lasts, and yield its address."""
    with serving(port, page_scripts()) as server:
        ui, closed = UIContext(server, source, tools), Event()
        screen = _Screen(ui, saver)
        screen.draw(0.0)
        thread = Thread(target=screen.keep_drawing, args=[closed], daemon=True)
        thread.start()
        try:
            yield server.url
        finally:
            closed.set()
            thread.join()


class _Screen:
    """This builds the panels, and runs the loop that draws the scene and does the queued work."""

    def __init__(self, ui: UIContext, saver: ProjectSaver | None) -> None:
        self._ui, gui, source = ui, ui.gui, ui.source
        self._world = WorldView(ui.server, overview([source.layout]))
        self._marks = MarksView(ui.server.scene)
        gui.set_panel_label("AHMSS studio")
        gui.main_panel.dock_right()
        gui.main_panel.set_width(390)
        if isinstance(source, Project) and saver:
            file.build(ui, source, saver)
        acting.choosers(ui)
        storeys.build(ui)
        tabs = gui.add_tab_group()
        with tabs.add_tab(acting.TAB):
            acting.build(ui)
        with tabs.add_tab("Edit"):
            adding.build(ui)
            editing.build(ui)
            if isinstance(source, Project) and saver:
                world_file.build(ui, source, saver.folder)
        if isinstance(source, Project):
            with tabs.add_tab("Script"):
                scripts.build(ui, source)
            with tabs.add_tab("Type"):
                traits.build(ui, source)
                knowledge.build(ui, source)
        with tabs.add_tab("Clips"):
            clips.build(ui)
            posing.build(ui)
        with tabs.add_tab("View"):
            lens.build(ui)
            view.build(ui)
            self._notes = gui.add_html("")
        playback.build(ui)
        empty = not source.layout.people
        ui.say(
            "Start under Edit: add objects and a person."
            if empty
            else "Click an object to use it, or the floor to walk."
        )
        # So that the first visitor sees it from the start.
        if not source.live:
            ui.player.pause_at(0.0)

    def keep_drawing(self, closed: Event) -> None:
        before = monotonic()
        while not closed.wait(max(before + FRAME - monotonic(), 1e-3)):
            now = monotonic()
            with self._ui.reporting():
                self.draw(min(now - before, 0.25))
            before = now

    def draw(self, seconds: float) -> None:
        """Make frames, move the playhead on by `seconds`, do the queued work, and draw."""
        ui, player = self._ui, self._ui.player
        waiting = player.time >= player.source.span[1]
        spare = FRAME * (2.0 if waiting or not player.playing else 0.4)
        for source in {ui.source, player.source}:
            source.work(player.time, 0.0 if ui.tasks.busy and not player.playing else spare)
        player.advance(seconds)
        ui.work()
        ui.tasks.work(FRAME * 2.0)
        for watcher in ui.watchers:
            with ui.reporting():
                watcher()
        world = player.world
        for world_filter in ui.world_filters:
            world = world_filter(world)
        with ui.server.atomic():
            self._world.show(world, captions(player.source.records, world.time), ui.highest_shown)
            self._world.show_walls(solid=bool(ui.lens))
            notes = self._marks.show(ui.marks)
        self._notes.content = "".join(paragraph(each.text, f"rgb{rgb(each.color)}") for each in notes)
