"""This panel poses a person by dragging their hands and waist, and records that as a clip."""

from functools import partial

import viser

from ahmss_core.errors import InputError
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose
from ahmss_viz.studio.sources.puppet import HANDLES, Puppet
from ahmss_viz.studio.ui_context import UIContext


def build(ui: UIContext) -> None:
    _Poser(ui)


class _Poser:
    def __init__(self, ui: UIContext) -> None:
        self._ui, self._take = ui, list[World]()
        self._handles = {
            tracker: ui.server.scene.add_transform_controls(
                f"/{tracker}", scale=0.35, depth_test=False, visible=False
            )
            for tracker in HANDLES
        }
        for tracker, handle in self._handles.items():
            handle.on_update(ui.queued(partial(self._dragged, tracker)))
        with ui.gui.add_folder("Make a clip by hand"):
            ui.buttons("Puppet", {"Pose": self._pose, "Record": self._record, "Stop": self._stop})
            name = ui.gui.add_text("Clip name", "")
            ui.button("Save the clip", lambda: self._save(name.value.strip()))
        ui.watchers.append(self._follow)

    @property
    def _puppet(self) -> Puppet | None:
        return source if isinstance(source := self._ui.player.source, Puppet) else None

    def _pose(self) -> Puppet:
        ui = self._ui
        if self._puppet:
            return self._puppet
        room = ui.player.world if ui.player.source is ui.source else ui.source.layout
        if ui.person not in room.people or not room.people[ui.person].is_standing:
            raise InputError("Posing needs someone who is standing")
        ui.say("Getting ready. The first time, this builds a reach table.")
        puppet = Puppet(ui.tools.puppet(room, ui.person), room, ui.person)
        ui.player.show(puppet)
        ui.say("Drag the handles on the hands and the back. Record keeps what you do.")
        return puppet

    def _record(self) -> None:
        self._pose().take = self._take = []
        self._ui.say("Recording. Drag the handles, then press Stop.", "#b35c00")

    def _stop(self) -> None:
        self._ui.show_layout()
        self._ui.say("Give the clip a name, and save it." if self._take else "")

    def _save(self, name: str) -> None:
        if len(frames := list(self._take)) < 2:
            raise InputError("nothing has been recorded yet")
        rate = round(1.0 / (frames[1].time - frames[0].time))
        self._ui.tools.save_clip(Recording(rate, frames, []), name)
        self._ui.show_layout()
        self._ui.say(f"Saved the clip {name}. A script plays it with: play clip={name}")

    def _dragged(self, tracker: str, event: viser.TransformControlsEvent) -> None:
        if self._puppet:
            self._puppet.drag(
                tracker, Pose(tuple(event.target.position.tolist()), tuple(event.target.wxyz.tolist()))
            )

    def _follow(self) -> None:
        for handle in self._handles.values():
            handle.visible = self._puppet is not None
        for tracker, pose in self._puppet.loose_handles().items() if self._puppet else ():
            self._handles[tracker].position, self._handles[tracker].wxyz = pose
