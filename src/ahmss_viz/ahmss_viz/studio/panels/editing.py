"""Moving, turning, resizing and deleting what is selected."""

from dataclasses import replace
from functools import partial

import viser

from ahmss_core.scene import FLOOR
from ahmss_core.skeleton import HEADING
from ahmss_core.spatial import Place, Pose
from ahmss_core.world import ThingState, World
from ahmss_viz.studio.desk import Desk
from ahmss_viz.studio.entry_form import entry_form
from ahmss_viz.studio.form_view import FormView
from ahmss_viz.studio.forms import Forms
from ahmss_viz.studio.placing import dragged, place_of, place_of_pose


def build(desk: Desk) -> None:
    _Handles(desk)
    forms = Forms[str](partial(entry_form, desk.source, desk.tools.bodies))

    def apply(id: str) -> None:
        changed = forms.apply(id)
        desk.show_layout()
        desk.say(f"Changed {id}." if changed else "Nothing was changed.")

    def delete(id: str) -> None:
        desk.source.remove(id)
        forms.discard(id)
        desk.say(f"Deleted {id}.")

    desk.note_while(lambda: desk.selected == FLOOR, "Click an object or a person to change it.")
    FormView(desk, forms, lambda: desk.selected, {"Apply": apply, "Delete": delete})


class _Handles:
    """The arrows and the ring by which the selection is dragged, while the moment of edits is shown."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._dragging = desk, False
        self._wanted = desk.gui.add_checkbox(
            "Drag to move", False, hint="Arrows move it, and the arc turns it"
        )
        desk.watch(self._wanted, lambda on: desk.show_layout() if on else None)
        self._gizmo = desk.server.scene.add_transform_controls(
            "/handles", scale=0.6, active_axes=(True, True, False), depth_test=False, visible=False
        )
        self._gizmo.on_update(desk.queued(self._dragged))
        desk.watchers.append(self._follow)
        desk.retouches.append(self._preview)

    def _follow(self) -> None:
        desk, layout = self._desk, self._desk.source.layout
        shown = desk.player.film is desk.source and (desk.source.live or desk.player.world is layout)
        self._gizmo.visible = self._wanted.value and desk.selected != FLOOR and shown
        if self._gizmo.visible and not self._dragging:
            height = layout.pose(desk.selected).position[2] if desk.selected in layout.things else 0.0
            self._gizmo.position, self._gizmo.wxyz = place_of(layout, desk.selected).pose(height)

    def _place(self) -> Place:
        return place_of_pose(Pose(tuple(self._gizmo.position.tolist()), tuple(self._gizmo.wxyz.tolist())))

    def _dragged(self, event: viser.TransformControlsEvent) -> None:
        self._dragging = event.phase != "end"
        if not self._dragging:
            source, id = self._desk.source, self._desk.selected
            if changes := dragged(source, id, self._place()):
                source.change(id, changes)
                self._desk.say(f"Moved {id}.")

    def _preview(self, world: World) -> World:
        id = self._desk.selected
        if not self._dragging or id not in (*world.things, *world.people):
            return world
        place = self._place()
        if id in world.things:
            return world.with_thing(
                id, ThingState(place.pose(world.pose(id).position[2]), world.things[id].values)
            )
        posture = world.people[id].posture.copy()
        posture[[0, 1, HEADING]] = place
        return world.with_person(id, replace(world.people[id], posture=posture))
