"""This module shows the handles that drag what is selected."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import viser

from ahmss_core.formats.scenarios.own_floors import base_of
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.world import ThingState, World
from ahmss_core.skeleton import HEADING
from ahmss_core.spatial import Place, Pose
from ahmss_viz.studio.marks import HIGHLIGHT, Lines
from ahmss_viz.studio.sources.base import RawEntry
from ahmss_viz.studio.sources.placing import dragged, place_of, place_of_pose, with_ends_at
from ahmss_viz.studio.sources.walls import points_of, rounded, snapped
from ahmss_viz.studio.ui_context import UIContext

LEVEL = True, True, False


class Handles:
    """These are the arrows and the ring that drag the selection, and the arrows at each end of a wall.

    They are shown with the layout.
    """

    def __init__(self, ui: UIContext, move: Callable[[str, RawEntry], None]) -> None:
        """`move` gets the id and the changes of its entry when a drag ends."""
        self._ui, self._move = ui, move
        self._held: viser.TransformControlsHandle | None = None
        self._wanted = ui.gui.add_checkbox("Drag to move", False, hint="Arrows move it, and the arc turns it")
        ui.watch(self._wanted, lambda on: ui.show_layout() if on else None)
        add = partial(
            ui.server.scene.add_transform_controls, active_axes=LEVEL, depth_test=False, visible=False
        )
        self._whole = add("/handles", scale=0.6)
        self._whole.on_update(ui.queued(self._dragged))
        self._ends = [add(f"/end {number}", scale=0.45, disable_rotations=True) for number in range(2)]
        for number, end in enumerate(self._ends):
            end.on_update(ui.queued(partial(self._end_dragged, number)))
        ui.watchers.append(self._follow)
        ui.world_filters.append(self._preview)

    def _follow(self) -> None:
        ui, layout = self._ui, self._ui.source.layout
        if self._held:
            return
        shown = ui.player.source is ui.source and (ui.source.live or ui.player.world is layout)
        self._whole.visible = shown = self._wanted.value and ui.selected != FLOOR and shown
        ends = list(points_of(ui.source, ui.selected).values()) if shown else []
        for handle in self._ends:
            handle.visible = len(ends) == 2
        if shown:
            height = base_of(layout, ui.selected)
            self._whole.position, self._whole.wxyz = place_of(layout, ui.selected).pose(height)
            for handle, (x, y) in zip(self._ends, ends, strict=False):
                handle.position = x, y, height

    def _place(self) -> Place:
        return place_of_pose(Pose(tuple(self._whole.position.tolist()), tuple(self._whole.wxyz.tolist())))

    def _dragged(self, event: viser.TransformControlsEvent) -> None:
        self._held = None if event.phase == "end" else self._whole
        if not self._held:
            self._move(self._ui.selected, dragged(self._ui.source, self._ui.selected, self._place()))

    def _end_dragged(self, number: int, event: viser.TransformControlsEvent) -> None:
        source, id, handle = self._ui.source, self._ui.selected, self._ends[number]
        self._held, self._ui.marks["dragged wall"] = None if event.phase == "end" else handle, []
        points, spot = list(points_of(source, id).items()), rounded(handle.position[:2], 2)
        if len(points) != 2:
            return
        if self._held:
            height = base_of(source.layout, id)
            line = [
                (*each, height + 0.02)
                for each in (points[1 - number][1], snapped(source, [spot], height, id)[0])
            ]
            self._ui.marks["dragged wall"] = [Lines(np.array([line]), HIGHLIGHT, 0.04)]
        else:
            self._move(id, with_ends_at(source, id, {points[number][0]: spot}))

    def _preview(self, world: World) -> World:
        """Return the world with the selection drawn where it is being dragged."""
        id = self._ui.selected
        if self._held is not self._whole or id not in (*world.things, *world.people):
            return world
        place = self._place()
        if id in world.things:
            return world.with_thing(
                id, ThingState(place.pose(world.pose(id).position[2]), world.things[id].values)
            )
        posture = world.people[id].posture.copy()
        posture[[0, 1, HEADING]] = place
        return world.with_person(id, replace(world.people[id], posture=posture))
