"""This is the paper's model: nu-SVR with a Gaussian kernel, and the horizon as a feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, Self

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_prediction.examples import SHORTEST_HORIZON, Progress, both_ways, draw
from ahmss_prediction.masses import Masses
from ahmss_prediction.state import usable_frames
from ahmss_prediction.track import Track

EXAMPLES, TRIAL_EXAMPLES = 2000, 800
GAMMAS, PENALTIES, NUS = (0.03, 0.1, 0.3), (0.5, 2.0, 8.0), (0.3, 0.6)
HELD_BACK = 5  # one part in so many validates
TOLERANCE = 0.01  # m/s


@dataclass(frozen=True, eq=False)
class Svr:
    """This regressor has one machine for each coordinate of each centre's mean velocity up to the horizon."""

    FEATURES: ClassVar = "H"
    LONGEST: ClassVar = 1.0
    SHAPES: ClassVar = {"mean": "h", "scale": "h", "vectors": "nh", "weights": "ngx", "bias": "gx"}

    arrays: dict[str, Array]

    def moves(self, features: Array, horizon: float) -> Array:
        own = self.arrays
        inputs = (np.column_stack([features, np.full(len(features), horizon)]) - own["mean"]) / own["scale"]
        return horizon * (np.tensordot(_kernel(inputs, own["vectors"]), own["weights"], 1) + own["bias"])

    @classmethod
    def fit(
        cls,
        tracks: Sequence[Track],
        masses: Masses,
        features: str,
        longest: float,
        chance: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, dict[str, float]]:
        def horizons(left: Array) -> Array:
            return chance.uniform(SHORTEST_HORIZON, np.clip(left, SHORTEST_HORIZON, longest))

        def examples(some: Sequence[Track], count: int) -> tuple[Array, Array]:
            drawn = draw(both_ways(some), count, horizons, masses, features, chance)
            inputs = np.hstack([drawn.features, drawn.horizons]).astype(float)
            return inputs, np.nan_to_num(drawn.moves[:, 0]) / drawn.horizons[..., None]

        inputs, targets = examples(tracks, EXAMPLES)
        mean, scale = inputs.mean(axis=0), (inputs.std(axis=0) + 1e-3) * np.sqrt(inputs.shape[1])
        (trial, goals), (held, truth) = (examples(some, TRIAL_EXAMPLES) for some in _split(tracks, chance))
        trial, held = (trial - mean) / scale, (held - mean) / scale
        errors = {}
        for done, gamma in enumerate(GAMMAS):
            progress("Validating", done / len(GAMMAS))
            own, across = (_kernel(each * gamma**0.5, trial * gamma**0.5) for each in (trial, held))
            for penalty, nu in product(PENALTIES, NUS):
                weights, bias = _machines(own, goals[:, 0], penalty, nu)
                errors[gamma, penalty, nu] = np.linalg.norm(
                    across @ weights + bias - truth[:, 0], axis=1
                ).mean()
        gamma, penalty, nu = min(errors, key=errors.__getitem__)

        scale /= gamma**0.5
        vectors = (inputs - mean) / scale
        kernel, fitted = _kernel(vectors, vectors), []
        for group in range(targets.shape[1]):
            fitted.append(_machines(kernel, targets[:, group], penalty, nu))
            progress("Fitting", len(fitted) / targets.shape[1])
        values = (
            mean,
            scale,
            vectors,
            np.stack([w for w, _ in fitted], axis=1),
            np.stack([b for _, b in fitted]),
        )
        settings = {"examples": len(inputs), "gamma": gamma, "C": penalty, "nu": nu}
        return cls(dict(zip(cls.SHAPES, values, strict=True))), settings


def _kernel(first: Array, second: Array) -> Array:
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.exp(-np.maximum(squares, 0.0))


def _machines(kernel: Array, targets: Array, penalty: float, nu: float) -> tuple[Array, Array]:
    """Fit a machine for each axis, and return weights (example, 3) and biases.

    They are kept as arrays, so that predicting needs no scikit-learn.
    """
    from sklearn.svm import NuSVR

    weights, biases = np.zeros(targets.shape), np.zeros(3)
    for axis in range(3):
        machine = NuSVR(kernel="precomputed", C=penalty, nu=nu, tol=TOLERANCE).fit(kernel, targets[:, axis])
        weights[machine.support_, axis], biases[axis] = machine.dual_coef_[0], machine.intercept_[0]
    return weights, biases


def _split(tracks: Sequence[Track], chance: np.random.Generator) -> tuple[list[Track], list[Track]]:
    """Return tracks to train on and tracks to validate on.

    Whole clips are held back, since neighbouring frames are near copies. A lone clip is halved.
    """
    if len(tracks) == 1:
        half = len(tracks[0].times) // 2
        halves = [tracks[0].cut(frames) for frames in (slice(half + 1), slice(half, None))]
        tracks = halves if all(len(usable_frames(h, SHORTEST_HORIZON)) for h in halves) else [tracks[0]] * 2
    shuffled = [tracks[n] for n in chance.permutation(len(tracks))]
    held = max(1, len(tracks) // HELD_BACK)
    return shuffled[held:], shuffled[:held]
