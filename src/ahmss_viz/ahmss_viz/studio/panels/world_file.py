"""This panel gives the scenario a world, by the path of its file."""

from pathlib import Path
from typing import Any

from ahmss_core.errors import InputError
from ahmss_viz.browser.views import overview
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.worlds import with_world
from ahmss_viz.studio.ui_context import UIContext


def build(ui: UIContext, project: Project, folder: Path) -> None:
    def open_world() -> None:
        name, before = path.value.strip(), set(project.layout.things)
        draft = with_world(project.draft, folder, name, models.value.strip())
        ui.say(f"Reading {name}. The first time, a large world can take a minute.")
        try:
            project.edit(draft)
        except InputError as error:
            raise InputError(f"nothing was changed, since {name} cannot be used: {error}") from None
        ui.show_layout()
        view = overview([project.layout])
        cameras: list[Any] = [each.camera for each in ui.server.get_clients().values()]
        for camera in (ui.server.initial_camera, *cameras):
            camera.position, camera.look_at = view.eye, view.target
        count = len(project.layout.things.keys() - before)
        advice = "Click one, and give it traits under Type"
        ui.say(f"Opened {name}, which adds {count} object{'s' * (count != 1)}. {advice}.")

    with ui.gui.add_folder("World", expand_by_default=False):
        ui.note("Take the room from a Gazebo world, a mesh or an occupancy map. That file is only read.")
        path = ui.gui.add_text("Path", "", hint=f"In full, or from {folder}")
        models = ui.gui.add_text("Models", "", hint="A folder of Gazebo models, if they are not beside it")
        ui.button("Open the world", open_world)
