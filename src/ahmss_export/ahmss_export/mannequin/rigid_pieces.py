"""This module cuts a mannequin into rigid pieces, for viewers that cannot bend a skin.

A cut runs where two joints have equal shares of the skin. Both pieces are closed there by a dome, which lies
inside the other piece until the joint bends, and then fills the gap as a doll's ball joint does.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import ALL_JOINTS, INDEX, OUTWARD, PARENT, SIDES, SLOT
from ahmss_export.mannequin import Mannequin, rig
from ahmss_export.mesh import (
    Color,
    Indices,
    Mesh,
    joined_meshes,
    normalized,
    renumbered,
    smooth_mesh,
    split_quads,
)

CUT_ABDUCTION = np.radians(18.0)  # the pieces fit exactly here, between hanging arms and raised ones
STIFF_ABDUCTION = np.radians(6.0)  # an arm that cannot move hangs just clear of the hip
CORNER_MARGIN = 0.05  # the share of an edge that a cut keeps from its ends, so as to leave no slivers
DOME_ANGLES = np.radians([0.0, 18.0, 42.0, 66.0, 90.0])  # of its rings, from the cut to the pole
DOME_INSET = 0.03  # the share by which a dome is slimmer than its cut, so as not to show through the skin
FLATTEST_DOME, PAST_PIVOT = 0.3, 0.6  # heights, as shares of a dome's radius


class Piece(NamedTuple):
    """A piece has one colour, and its mesh is in its joint's frame."""

    joint: str
    color: Color
    mesh: Mesh


class _Cut(NamedTuple):
    """A cut surface has a joint and a material for each triangle."""

    mesh: Mesh
    joints: Indices
    materials: Indices
    beyond: Indices
    """The first triangles have a cut from their second corner to their third, with these joints beyond it."""


def rigid_pieces(mannequin: Mannequin, carriers: Mapping[str, str]) -> list[Piece]:
    """Return the pieces. `carriers` maps each joint to itself, or to the joint that it is stiff with."""
    posture = rig.bind_posture(mannequin.body)
    for side in SIDES:
        shoulder = f"{side}_shoulder"
        abduction = CUT_ABDUCTION if carriers[shoulder] == shoulder else STIFF_ABDUCTION
        posture[SLOT[shoulder].start] = OUTWARD[side] * abduction
    positions, turned = rig.bone_poses(mannequin.body, posture)
    cut = _cut(mannequin.posed(posture), _joint_shares(mannequin, carriers), mannequin.materials)
    pieces = []
    for joint in np.unique(cut.joints):
        domes = list(_domes(cut, joint, positions))
        axes = rotations.to_matrix(turned[joint])
        for material in np.unique(cut.materials[cut.joints == joint]):
            own = cut.mesh.triangles[(cut.joints == joint) & (cut.materials == material)]
            closing = [dome for of, dome in domes if of == material]
            points, normals, triangles = joined_meshes([cut.mesh._replace(triangles=own), *closing])
            used, corners = renumbered(triangles)
            local = Mesh((points[used] - positions[joint]) @ axes, normals[used] @ axes, corners)
            pieces.append(Piece(ALL_JOINTS[joint], mannequin.palette[material], local))
    return pieces


def _joint_shares(mannequin: Mannequin, carriers: Mapping[str, str]) -> Array:
    """Return shares (vertex, joint). A helper bone's goes to the joints on both sides, as it swings."""
    of_bones = np.zeros((len(rig.BONES), len(ALL_JOINTS)))
    for row, bone in zip(of_bones, rig.BONES, strict=True):
        joint, swing, _ = rig.HELPERS.get(bone, (bone, 1.0, 1.0))
        row[INDEX[carriers[joint]]] += swing
        if swing < 1.0:
            row[INDEX[carriers[PARENT[joint]]]] += 1.0 - swing
    return np.einsum("vb,vbj->vj", mannequin.weights, of_bones[mannequin.bones])


def _cut(mesh: Mesh, shares: Array, materials: Indices) -> _Cut:
    """Give each vertex to its strongest joint, and split the triangles whose corners differ."""
    owners = shares.argmax(axis=1)
    mixed = np.ptp(owners[mesh.triangles], axis=1) > 0
    start = mesh.triangles[mixed]
    end = np.roll(start, -1, axis=1)
    crossed = owners[start] != owners[end]
    lead = shares[start, owners[start]] - shares[start, owners[end]] + 1e-6
    lag = shares[end, owners[end]] - shares[end, owners[start]] + 1e-6
    values = np.hstack([mesh.vertices, mesh.normals])
    along = (lead / (lead + lag)).clip(CORNER_MARGIN, 1.0 - CORNER_MARGIN)[..., None]
    crossings = values[start] + along * (values[end] - values[start])
    middles = (crossings * crossed[..., None]).sum(axis=1) / crossed.sum(axis=1, keepdims=True)
    crossing = len(values) + np.arange(start.size).reshape(-1, 3)
    middle = np.repeat(len(values) + start.size + np.arange(len(start)), 3).reshape(-1, 3)
    values = np.concatenate([values, crossings.reshape(-1, 6), middles])

    # Each side of a split triangle fans to its middle: as two triangles if the cut crosses it, else as one.
    sides = np.repeat(materials[mixed], 3).reshape(-1, 3)
    triangles = np.concatenate(
        [
            np.stack([start, crossing, middle], axis=-1)[crossed],
            np.stack([end, middle, crossing], axis=-1)[crossed],
            np.stack([start, end, middle], axis=-1)[~crossed],
            mesh.triangles[~mixed],
        ]
    )
    return _Cut(
        Mesh(values[:, :3], normalized(values[:, 3:]), triangles),
        owners[triangles[:, 0]],
        np.concatenate([sides[crossed], sides[crossed], sides[~crossed], materials[~mixed]]),
        np.concatenate([owners[end][crossed], owners[start][crossed]]),
    )


def _domes(cut: _Cut, joint: int, positions: Array) -> Iterator[tuple[int, Mesh]]:
    """Yield a dome for each loop of one piece's cuts, in the commonest material along it."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    mesh, rims = cut.mesh, np.flatnonzero(cut.joints[: len(cut.beyond)] == joint)
    if not len(rims):
        return
    ends = mesh.triangles[rims, 1:]
    # A skin repeats its vertices along seams, so cuts are joined by their places.
    _, first, edges = np.unique(
        mesh.vertices[ends.ravel()].round(6) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    edges, sources = edges.reshape(-1, 2), ends.ravel()[first]
    count, loops = connected_components(
        coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(len(first),) * 2), directed=False
    )
    for loop in range(count):
        own = loops[edges[:, 0]] == loop
        used, rim_edges = np.unique(edges[own], return_inverse=True)
        if len(used) > 2:
            rim = mesh.vertices[sources[used]], mesh.normals[sources[used]]
            material, other = (
                int(np.bincount(each[rims[own]]).argmax()) for each in (cut.materials, cut.beyond)
            )
            pivot = positions[max(joint, other)]  # a child comes after its parent
            yield material, _dome(*rim, rim_edges.reshape(-1, 2), pivot)


def _dome(points: Array, normals: Array, edges: Indices, pivot: Array) -> Mesh:
    """Return half an ellipsoid on a loop, whose `edges` run as the piece's do.

    It is about as high as the loop is narrow. It encloses a pivot that lies ahead, so that the piece stays
    attached however it turns, and reaches no further from one that lies behind than the loop does.
    """
    starts, ends = points[edges.T]
    centre = np.average((starts + ends) / 2, axis=0, weights=np.linalg.norm(ends - starts, axis=1))
    axis = normalized(np.cross(ends - centre, starts - centre).sum(axis=0))
    spokes = points - centre
    radius = np.linalg.norm(np.cross(spokes, axis), axis=1).min()
    ahead = (pivot - centre) @ axis
    if ahead > 0.0:
        pole = pivot + max(radius - ahead, PAST_PIVOT * radius) * axis - centre
    else:
        room = np.median(np.linalg.norm(points - pivot, axis=1)) + ahead
        pole = np.clip(room, FLATTEST_DOME * radius, radius) * axis
    cos, sin = np.cos(DOME_ANGLES)[:, None, None], np.sin(DOME_ANGLES)[:, None, None]
    rings = centre + np.where(sin > 0.0, 1.0 - DOME_INSET, 1.0) * (cos * spokes + sin * pole)
    quads = np.column_stack([edges[:, ::-1], edges + len(points)])
    bands = [split_quads(quads + n * len(points)) for n in range(len(rings) - 1)]
    bands[-1] = bands[-1][::2]  # at the pole, a quad is one triangle
    dome = smooth_mesh(rings.reshape(-1, 3), np.concatenate(bands))
    dome.normals[: len(points)], dome.normals[-len(points) :] = normals, axis
    return dome
