"""These meshes are drawn in a scene without being part of it."""

from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_export.mesh import Color, Mesh, grid_quads, normalized, smooth_mesh, split_quads

ROWS, COLUMNS = 33, 64
CONE = np.radians(8)  # around each direction, in which the furthest point is looked for
GRAIN = 0.04  # metres; points nearer together than this count as one


class Overlay(NamedTuple):
    """An overlay is a named, coloured mesh in the world's frame."""

    name: str
    mesh: Mesh
    color: Color


def _globe() -> Mesh:
    rise, around = np.meshgrid(
        np.linspace(-1, 1, ROWS) * (np.pi / 2 - 1e-4), np.arange(COLUMNS) * 2 * np.pi / COLUMNS, indexing="ij"
    )
    rays = np.stack([np.cos(rise) * np.cos(around), np.cos(rise) * np.sin(around), np.sin(rise)], axis=-1)
    return Mesh(rays.reshape(-1, 3), rays.reshape(-1, 3), split_quads(grid_quads(ROWS, COLUMNS)))


def ball(centre: Array, radius: float) -> Mesh:
    rays, normals, triangles = _globe()
    return Mesh(centre + radius * rays, normals, triangles)


def shell_around(points: Array, centre: Array) -> Mesh:
    """Return a smooth skin over the points that are furthest from a centre. It ends at the floor."""
    from scipy.spatial import KDTree

    rays, _, triangles = _globe()
    lines = points[np.unique(np.round(points / GRAIN) @ np.sqrt([2, 3, 5]), return_index=True)[1]] - centre
    lengths = np.linalg.norm(lines, axis=1)
    cones = KDTree(normalized(lines)).query_ball_point(rays, CONE)
    radii = np.array([lengths[each].max(initial=0.0) for each in cones])
    blur = np.exp((rays @ rays.T - 1.0) / (0.7 * CONE) ** 2)
    vertices = centre + rays * (blur @ radii / blur.sum(axis=1))[:, None]
    vertices[:, 2] = np.maximum(vertices[:, 2], 0.002)
    return smooth_mesh(vertices, triangles)
