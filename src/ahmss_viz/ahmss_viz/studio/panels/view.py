"""This panel controls the following camera, the storey in view, and the overlays on whoever acts."""

from threading import Thread

import numpy as np
import viser

from ahmss_core.math.arrays import Array
from ahmss_viz.rendering.storeys import ONE_STOREY, Storeys, footing_of
from ahmss_viz.studio.marks import Note
from ahmss_viz.studio.tools import PersonFrame
from ahmss_viz.studio.ui_context import UIContext

DISTANCE = 5.0  # metres, when it starts to follow
CHASE = 0.12  # of the way to the person, each frame
STILL = 0.002  # metres; a camera that is left alone can be turned by hand


def build(ui: UIContext) -> None:
    follow = ui.gui.add_checkbox("Follow with the camera", False)
    ui.watch(follow, lambda on: _come_near(ui) if on else None)
    ui.watchers.append(lambda: _follow(ui) if follow.value and not ui.lens else None)
    with ui.gui.add_folder("Overlays"):
        for name in ui.tools.overlays:
            _Overlay(ui, name)


def _watched(ui: UIContext) -> str:
    people = ui.player.world.people
    return ui.person if ui.person in people else next(iter(people), "")


def _come_near(ui: UIContext) -> None:
    for camera in (client.camera for client in ui.server.get_clients().values()):
        target, away = camera.look_at, camera.position - camera.look_at
        camera.position = target + away * min(DISTANCE / np.linalg.norm(away), 1.0)
        camera.look_at = target


def _follow(ui: UIContext) -> None:
    if human := _watched(ui):
        world = ui.player.world
        footing = 0.0 if Storeys.of(world) is ONE_STOREY else footing_of(world, human)
        target: Array = np.r_[world.people[human].posture[:2], footing + 0.9]
        for camera in (client.camera for client in ui.server.get_clients().values()):
            if np.linalg.norm(step := CHASE * (target - camera.look_at)) > STILL:
                camera.position = camera.position + step  # viser takes what it looks at along


class _Overlay:
    """This is one overlay's checkbox and drawing.

    Its first drawing may have to train a model or build a table, so that is done on another thread.
    """

    def __init__(self, ui: UIContext, name: str) -> None:
        self._ui, self._name, self._drawn = ui, name, object()
        self._first: Thread | None = None
        self._box: viser.GuiCheckboxHandle = ui.gui.add_checkbox(name, False)
        ui.watchers.append(self._draw)

    def _draw(self) -> None:
        ui, player, name = self._ui, self._ui.player, self._name
        human, source, draw = _watched(ui) if self._box.value else "", player.source, ui.tools.overlays[name]
        if human and self._first is None:
            self._first = Thread(
                target=draw, args=[PersonFrame(human, [player.world], 0, source.rate, [])], daemon=True
            )
            self._first.start()
        if human and self._first and self._first.is_alive():
            self._drawn = None
            ui.marks[name] = [Note(f"{name}: getting ready. The first time ever, this can take a minute.")]
        elif (wanted := human and (human, player.world)) != self._drawn:
            self._drawn, ui.marks[name] = wanted, []
            if human:
                frame = PersonFrame(human, source.frames, player.index, source.rate, source.records)
                ui.marks[name] = draw(frame)
