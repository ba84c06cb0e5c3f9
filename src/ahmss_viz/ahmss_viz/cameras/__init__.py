"""This package draws what a scene's cameras see, with MuJoCo: colour, depth and instance masks.

Draw any world state like this:

    with Renderer() as renderer:
        rgb, depth, mask, ids = renderer.render(world, "eye")

`ahmss_core.scene.cameras` projects points into a picture, and `world.scene.cameras[ID].matrix` is OpenCV's K.

A scene with no lights gets 2.5 times its ambient light, and a lamp's light is halved at 3 m. A texture's own
transparency is ignored. A camera sees skins and meshes where a lidar meets capsules and hidden solids, so
their depths differ there.

Cameras need exact labels at several frames a second, which the numpy renderer in `rendering` is too slow for.
The bodies are those that `mujoco_scene` also builds for a user's simulation.
"""

from ahmss_viz.cameras.opengl import require_gl
from ahmss_viz.cameras.renderer import Picture, Renderer

__all__ = ["Picture", "Renderer", "require_gl"]
