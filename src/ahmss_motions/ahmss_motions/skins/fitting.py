"""This module stretches a rigged figure, bone by bone, until its joints are where a body's are.

It stays in its own rest pose, which becomes the bind pose, so no vertex is skinned twice.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import Skin
from ahmss_core.scene.patches import Patch
from ahmss_core.skeleton import ALL_JOINTS, FINGERS, INDEX, PARENT, SIDES, SPINE, Side
from ahmss_motions.capture.hands import fingers_of
from ahmss_motions.capture.rig import LIMBS, Rig
from ahmss_motions.capture.take import Take
from ahmss_motions.skins.glb import RiggedFigure, SkinnedPiece
from ahmss_motions.skins.rest_pose import LEFT, UP, Places, facing, middle, turns_at

JOINTS_PER_VERTEX = 4
HEAD_SCALES = (0.85, 1.15)  # beyond these, what is on top is a hat or hair, and may add to the stature
STRETCHES = (0.4, 2.5)
LEAST = 0.02  # metres


def fitted(figure: RiggedFigure, rig: Rig, body: Body) -> Skin:
    """Return a figure as a body's skin. Raise ValueError if it is not built like a person."""
    matched = _matched(figure.skeleton, rig)
    at = {name: figure.skeleton.rest[joint] for name, joint in matched.items()}
    theirs = sum(
        np.linalg.norm(at[f"left_{a}"] - at[f"left_{b}"]) for a, b in (("hip", "knee"), ("knee", "ankle"))
    )
    theirs += np.linalg.norm(middle(at, "shoulder") - middle(at, "hip"))
    ours = body.leg + sum(body.offsets[name][2] for name in (*SPINE, "left_collar", "left_shoulder"))
    to_ours = rotations.to_matrix(facing(at)) * ours / theirs
    rest, at = figure.skeleton.rest @ to_ours, {name: place @ to_ours for name, place in at.items()}
    owners = _owners(figure.skeleton, rig, matched, rest, body)
    pieces = [
        _on_our_joints(each._replace(vertices=each.vertices @ to_ours), owners) for each in figure.pieces
    ]
    if (middle(at, "shoulder") - middle(at, "hip"))[2] < LEAST or any(
        at[f"left_{joint}"][1] - at[f"right_{joint}"][1] < LEAST for joint in ("hip", "shoulder")
    ):
        raise ValueError("is not built like a person: its hips and shoulders are crossed, or lie together")
    fit = _Fit(body, at, pieces)
    warps, patches = np.array([fit.warps[name] for name in ALL_JOINTS]), []
    for vertices, triangles, joints, weights, looks in pieces:
        moved = np.einsum("vb,vbij,vj->vi", weights, warps[joints], np.insert(vertices, 3, 1.0, axis=1))
        patches.append(
            Patch.of(
                looks | {"vertices": moved, "triangles": triangles, "joints": joints, "weights": weights}
            )
        )
    return Skin(
        tuple(patches), *(np.array([each[name] for name in ALL_JOINTS]) for each in (fit.places, fit.turns))
    )


def _matched(skeleton: Take, rig: Rig) -> dict[str, int]:
    """Return the rig's joint for each of ours that it has. A fourth joint of a finger is its tip."""
    matched = dict(rig.joints)
    for side in SIDES:
        wrist = matched[f"{side}_wrist"]
        for finger, chain in fingers_of(skeleton, wrist).items():
            in_palm = len(chain) == 4 and skeleton.distance(wrist, chain[0]) < skeleton.distance(*chain[:2])
            chain = chain[in_palm and finger != "thumb" :][:4]
            if len(chain) >= 3:  # anything less is a mitten, and goes with the palm
                matched |= {f"{side}_{finger}{number}": joint for number, joint in enumerate(chain, 1)}
    return matched


def _owners(skeleton: Take, rig: Rig, matched: dict[str, int], rest: Array, body: Body) -> NDArray[np.intp]:
    """Return which of our joints each of the rig's goes with: its own, that of one above, or the nearest."""
    low, high = (rest[[matched[f"{side}_{end}"] for side in SIDES], 2].mean() for end in ("hip", "shoulder"))
    rises = np.cumsum([body.offsets[name][2] for name in (*SPINE, "left_collar")])
    names = {
        joint: SPINE[np.abs(rises[:3] / rises[3] - (rest[joint, 2] - low) / (high - low)).argmin()]
        for joint in rig.spine
    } | {joint: name for name, joint in matched.items() if name in INDEX}
    known = list(names)
    for joint, parent in enumerate(skeleton.parents):
        if joint not in names and parent in names:
            names[joint] = names[parent]
    nearest = np.linalg.norm(rest[:, None] - rest[known], axis=2).argmin(axis=1)
    return np.array([INDEX[names.get(joint) or names[known[near]]] for joint, near in enumerate(nearest)])


def _on_our_joints(piece: SkinnedPiece, owners: NDArray[np.intp]) -> SkinnedPiece:
    shares = np.zeros((len(piece.vertices), len(ALL_JOINTS)), dtype=np.float32)
    np.add.at(shares, (np.arange(len(shares))[:, None], owners[piece.joints]), piece.weights)
    joints = np.argsort(-shares, axis=1, kind="stable")[:, :JOINTS_PER_VERTEX]
    weights = np.take_along_axis(shares, joints, axis=1).astype(float)
    return piece._replace(joints=joints, weights=weights / weights.sum(axis=1, keepdims=True))


def _affine(matrix: Array, source: ArrayLike, target: ArrayLike) -> Array:
    return np.column_stack([matrix, np.subtract(target, matrix @ source)])


class _Fit:
    """A fit holds our joints in the figure's pose, and for each an affine map (3, 4) of its vertices."""

    def __init__(self, body: Body, at: Places, pieces: list[SkinnedPiece]) -> None:
        self._body, self._at = body, at
        self._vertices = np.concatenate([each.vertices for each in pieces])
        self._owners = np.concatenate([each.joints[:, 0] for each in pieces])
        for side in SIDES:
            knuckles = [at[name] for each in FINGERS[1:] if (name := f"{side}_{each}1") in at]
            at[f"{side}_palm"] = np.mean(knuckles or self._flesh(f"{side}_wrist"), axis=0)
        self.turns = turns_at(at, body)
        self.places = {"pelvis": np.array(body.offsets["pelvis"])}
        for name, parent in PARENT.items():
            self.places[name] = self.places[parent] + rotations.rotate(self.turns[parent], body.offsets[name])
        self.warps: dict[str, Array] = {}
        self._fit_trunk()
        for side in SIDES:
            for top, hinge, end in LIMBS.values():
                self._fit_bone(f"{side}_{top}", f"{side}_{hinge}")
                self._fit_bone(f"{side}_{hinge}", f"{side}_{end}")
            self._fit_foot(side)
            self._fit_hand(side)

    def _flesh(self, joint: str) -> Array:
        """Return the vertices that go mostly with a joint, or with those below it."""
        family = {joint}
        for name, parent in PARENT.items():
            family |= {name} if parent in family else set()
        flesh = self._vertices[np.isin(self._owners, [INDEX[name] for name in family])]
        if not len(flesh):
            raise ValueError(f"has no vertex that moves with the {joint.replace('_', ' ')}")
        return flesh

    def _fit_trunk(self) -> None:
        hips, our_hips = (middle(each, "hip") for each in (self._at, self.places))
        shoulders, our_shoulders = (middle(each, "shoulder") for each in (self._at, self.places))
        # Rigs often set the shoulders well back, so it is the head that is brought over the hips.
        shoulders[0] = self._at.get("head", shoulders)[0]
        line = shoulders - hips
        matrix = np.eye(3) + np.outer(our_shoulders - our_hips - line, UP) / line[2]
        self.warps |= dict.fromkeys(("pelvis", *SPINE), _affine(matrix, hips, our_hips))
        for side in SIDES:
            theirs = self._at[f"{side}_shoulder"] - shoulders
            ours = self.places[f"{side}_shoulder"] - our_shoulders
            wider = matrix + np.outer(ours - matrix @ theirs, LEFT) / theirs[1]
            self.warps[f"{side}_collar"] = _affine(wider, shoulders, our_shoulders)
        crown = self.places["head"][2] + self._body.landmarks["crown"].offset[2]
        top = self._flesh("neck" if "neck" in self._at else "pelvis")[:, 2].max()
        factor = np.clip((crown - our_shoulders[2]) / max(top - shoulders[2], 1e-3), *HEAD_SCALES)
        self.warps |= dict.fromkeys(("neck", "head"), _affine(factor * np.eye(3), shoulders, our_shoulders))

    def _fit_bone(self, name: str, onward: str, girth: float = 1.0) -> None:
        theirs, ours = (each[onward] - each[name] for each in (self._at, self.places))
        matrix = girth * np.eye(3) + np.outer(ours - girth * theirs, theirs) / max(theirs @ theirs, 1e-9)
        self.warps[name] = _affine(matrix, self._at[name], self.places[name])

    def _in_frame(self, joint: str) -> tuple[Array, Array, Array]:
        """Return a joint's axes, and the least and greatest coordinates of its vertices along them."""
        axes = rotations.to_matrix(self.turns[joint])
        local = (self._flesh(joint) - self._at[joint]) @ axes
        return axes, local.min(axis=0), local.max(axis=0)

    def _fit_foot(self, side: Side) -> None:
        """Map the figure's sole, heel and toe onto the body's."""
        ankle, marks = f"{side}_ankle", self._body.landmarks
        axes, low, high = self._in_frame(ankle)
        heel, _, sole = marks[f"{side}_heel"].offset
        toe = self._body.offsets[f"{side}_foot"][0] + marks[f"{side}_toe"].offset[0]
        factors = np.clip(
            [(toe - heel) / max(high[0] - low[0], 1e-3), 1.0, sole / min(low[2], -1e-3)], *STRETCHES
        )
        source = self._at[ankle] + axes @ (low * (1, 0, 1))
        target = self.places[ankle] + axes @ (heel, 0.0, sole)
        self.warps[ankle] = self.warps[f"{side}_foot"] = _affine(axes * factors @ axes.T, source, target)

    def _fit_hand(self, side: Side) -> None:
        wrist, at, body = f"{side}_wrist", self._at, self._body
        knuckles = [name for each in FINGERS[1:] if (name := f"{side}_{each}1") in at]
        if knuckles:
            theirs = np.linalg.norm(at[f"{side}_palm"] - at[wrist])
            ours = np.linalg.norm(np.mean([body.offsets[name] for name in knuckles], axis=0))
        else:
            theirs = -self._in_frame(wrist)[1][2]
            ours = np.linalg.norm(self.places[f"{side}_middle3"] - self.places[wrist])
            ours -= body.landmarks[f"{side}_middle_tip"].offset[2]
        factor = float(np.clip(ours / max(float(theirs), 1e-3), *STRETCHES))
        self.warps[wrist] = _affine(factor * np.eye(3), at[wrist], self.places[wrist])
        for finger in FINGERS:
            first, second, last = (f"{side}_{finger}{number}" for number in (1, 2, 3))
            if last not in at:
                self.warps |= dict.fromkeys((first, second, last), self.warps[wrist])
                continue
            self._fit_bone(first, second, factor)
            self._fit_bone(second, last, factor)
            self.warps[last] = _affine(self.warps[second][:, :3], at[last], self.places[last])
