"""This panel looks through any of the scenario's cameras, which `lens.js` does in the page."""

from typing import Any

from ahmss_core.scene.cameras import optical_pose, pinhole_of
from ahmss_core.scene.world import World
from ahmss_viz.cameras.wearers import unseen_head
from ahmss_viz.studio.ui_context import UIContext

FREE_VIEW = "(free view)"
CLEAR_OF_THE_FACE = 0.12  # metres; a camera on a head does not see its wearer's nose


def build(ui: UIContext) -> None:
    def cameras() -> list[str]:
        return list(ui.source.layout.scene.cameras)

    def choose(id: str) -> None:
        ui.lens = id if id in cameras() else None
        ui.say(
            f"Looking through {id}. Esc returns to the free view." if ui.lens else "This is the free view."
        )

    def chooser() -> None:
        if not cameras():
            ui.note("Add a camera under Edit, and you can look through it here.")
            return
        chosen = ui.lens or FREE_VIEW
        ui.watch(ui.gui.add_dropdown("Look through", [FREE_VIEW, *cameras()], initial_value=chosen), choose)

    def follow() -> None:
        world = ui.player.world
        # Something is to be placed, or the camera was deleted, or a clip is being shown.
        if ui.lens and (ui.awaiting_click or ui.lens not in cameras() or ui.lens not in world.scene.cameras):
            ui.lens = None
        ui.page.tell("lens", lens_of(world, ui.lens) if ui.lens else None)

    ui.watchers.append(follow)
    ui.section(lambda: (cameras(), ui.lens), chooser)
    ui.on_escape = lambda: choose(FREE_VIEW) if ui.lens else None


def lens_of(world: World, id: str) -> dict[str, Any]:
    """Return a camera's optical pose in the world, and the shape of what it sees."""
    pinhole, (position, (w, x, y, z)) = pinhole_of(world, id), optical_pose(world, id)
    near = max(pinhole.near, CLEAR_OF_THE_FACE) if unseen_head(world, id) else pinhole.near
    return {
        "position": position,
        "xyzw": (x, y, z, w),
        "fov": pinhole.fov,
        "aspect": pinhole.pixels[0] / pinhole.pixels[1],
        "near": near,
        "far": max(pinhole.far, 2 * near),
    }
