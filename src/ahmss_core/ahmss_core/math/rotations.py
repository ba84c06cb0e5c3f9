"""Works on arrays of quaternions. The last axis holds w, x, y, z, and the others broadcast.

This stands in for tf_transformations, which takes one rotation at a time and needs ROS.
"""

import numpy as np
from numpy.typing import ArrayLike

from ahmss_core.math.arrays import Array

FEW = 400  # numbers; in smaller arrays it is the count of operations that costs, and not their size


def split(array: ArrayLike) -> list[Array]:
    """Return the components along the last axis."""
    values = np.asarray(array, dtype=float)
    return [values[..., index] for index in range(values.shape[-1])]


def join(*components: ArrayLike) -> Array:
    """Stack components, which broadcast, along a new last axis."""
    joined = np.empty((*np.broadcast(*components).shape, len(components)))
    for index, component in enumerate(components):
        joined[..., index] = component
    return joined


def _complex_product(a: Array, b: Array) -> Array:
    """Return the product of quaternions, each as the complex pair w + xi and y + zi."""
    first, second = np.ascontiguousarray(a).view(complex), np.ascontiguousarray(b).view(complex)
    a1, a2, b1, b2 = first[..., :1], first[..., 1:], second[..., :1], second[..., 1:]
    return np.concatenate([a1 * b1 - a2 * b2.conj(), a1 * b2 + a2 * b1.conj()], axis=-1).view(float)


_PRODUCT_TERMS = _complex_product(np.eye(4)[:, None], np.eye(4)).reshape(16, 4)


def multiply(a: ArrayLike, b: ArrayLike) -> Array:
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if a.size + b.size >= FEW:
        return _complex_product(a, b)
    products = a[..., None] * b[..., None, :]
    return (products.reshape(-1, 16) @ _PRODUCT_TERMS).reshape(products.shape[:-1])


def conjugate(q: ArrayLike) -> Array:
    return np.asarray(q) * (1.0, -1.0, -1.0, -1.0)


def _matrix_terms() -> Array:
    """Return the linear map from a quaternion's 16 products to its matrix less the identity."""
    cross, terms = np.cross(_IDENTITY[:, None], _IDENTITY).swapaxes(1, 2), np.zeros((4, 4, 3, 3))
    terms[0, 1:], terms[1:, 1:] = 2.0 * cross, 2.0 * cross[:, None] @ cross
    return terms.reshape(16, 9)


_IDENTITY = np.eye(3)
_MATRIX_TERMS = _matrix_terms()


def to_matrix(q: ArrayLike) -> Array:
    q = np.asarray(q, dtype=float)
    products = (q[..., None] * q[..., None, :]).reshape(-1, 16)
    return (products @ _MATRIX_TERMS).reshape(*q.shape[:-1], 3, 3) + _IDENTITY


def to_transform(positions: ArrayLike, q: ArrayLike) -> Array:
    """Return the homogeneous 4x4 matrices that turn by `q` and then shift by `positions`."""
    matrices = np.tile(np.eye(4), (*np.shape(q)[:-1], 1, 1))
    matrices[..., :3, :3], matrices[..., :3, 3] = to_matrix(q), positions
    return matrices


def rotate(q: ArrayLike, v: ArrayLike) -> Array:
    q, v = np.asarray(q, dtype=float), np.asarray(v, dtype=float)
    if q.size < FEW:
        return np.einsum("...ij,...j->...i", to_matrix(q), v)
    w, x, y, z = split(q)
    vx, vy, vz = split(v)
    tx, ty, tz = 2.0 * (y * vz - z * vy), 2.0 * (z * vx - x * vz), 2.0 * (x * vy - y * vx)
    return join(vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)


def length(vectors: Array) -> Array:
    """Return the norm along the last axis, several times as fast as `np.linalg.norm`."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def about_y(angle: ArrayLike) -> Array:
    half = np.asarray(angle) / 2
    return join(np.cos(half), 0.0, np.sin(half), 0.0)


def about_z(angle: ArrayLike) -> Array:
    half = np.asarray(angle) / 2
    return join(np.cos(half), 0.0, 0.0, np.sin(half))


def from_rotation_vector(vector: ArrayLike) -> Array:
    x, y, z = split(vector)
    angle = np.maximum(np.sqrt(x * x + y * y + z * z), 1e-12)
    gain = np.sin(angle / 2) / angle
    return join(np.cos(angle / 2), x * gain, y * gain, z * gain)


def to_rotation_vector(q: ArrayLike) -> Array:
    """Return the turn the short way round, whichever sign the quaternion has."""
    w, x, y, z = split(q)
    sine = np.maximum(np.sqrt(x * x + y * y + z * z), 1e-12)
    gain = np.copysign(2.0, w) * np.arctan2(sine, np.abs(w)) / sine
    return join(x * gain, y * gain, z * gain)


def from_swing_twist(angles: ArrayLike) -> Array:
    """Twist about z by the third angle, then swing by the rotation vector of the first two."""
    x, y, twist = split(angles)
    swing = np.maximum(np.sqrt(x * x + y * y), 1e-12)
    c, s = np.cos(swing / 2), np.sin(swing / 2) / swing
    ct, st = np.cos(twist / 2), np.sin(twist / 2)
    return join(c * ct, s * (x * ct + y * st), s * (y * ct - x * st), c * st)


def to_swing_twist(q: ArrayLike) -> Array:
    return join(*swing_twist_of(*split(q)))


def swing_twist_of(w: Array, x: Array, y: Array, z: Array) -> tuple[Array, Array, Array]:
    """Return a quaternion's swing about x and y and its twist about z, as separate components."""
    c, s = np.maximum(np.sqrt(w * w + z * z), 1e-12), np.maximum(np.sqrt(x * x + y * y), 1e-12)
    gain = 2.0 * np.arctan(s / c) / (s * c)
    twist = 2.0 * np.arctan(z / np.copysign(np.maximum(np.abs(w), 1e-30), w))
    return gain * (x * w - y * z), gain * (y * w + x * z), twist


def slerp(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Array:
    turn = to_rotation_vector(multiply(conjugate(a), b))
    return multiply(a, from_rotation_vector(turn * np.asarray(share)[..., None]))


def angle_between(a: ArrayLike, b: ArrayLike) -> Array:
    return np.linalg.norm(to_rotation_vector(multiply(conjugate(a), b)), axis=-1)


def without_flips(q: Array) -> Array:
    """Choose signs so that each quaternion along the first axis is near the one before."""
    steps = np.where(np.sum(q[1:] * q[:-1], axis=-1, keepdims=True) < 0, -1.0, 1.0)
    return np.concatenate([q[:1], q[1:] * np.cumprod(steps, axis=0)])


def unit(vectors: ArrayLike) -> Array:
    return np.asarray(vectors) / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def between(a: ArrayLike, b: ArrayLike) -> Array:
    """Return the shortest turn from one direction to another, or half a turn between opposites."""
    first, second = unit(a), unit(b)
    cosine = (first * second).sum(axis=-1)
    across = np.cross(first, np.where(np.abs(first[..., 1:2]) < 0.9, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)))
    axis = np.where(cosine[..., None] > 1e-12 - 1.0, np.cross(first, second), across)
    return unit(join(1.0 + cosine, *split(axis)))


def from_axes(*, z: ArrayLike, y: ArrayLike) -> Array:
    """Return the turn that takes z to one direction, and y as near as it can to another."""
    swing = between((0.0, 0.0, 1.0), z)
    across, along, _ = split(rotate(conjugate(swing), y))
    return multiply(swing, about_z(np.arctan2(-across, along)))


def mean(q: Array) -> Array:
    """Return the eigenvector mean along the first axis, which is the same whatever the signs."""
    return np.linalg.eigh(np.einsum("n...i,n...j->...ij", q, q))[1][..., -1]
