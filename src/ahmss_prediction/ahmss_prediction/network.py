"""This small neural network gives every centre's move at a few horizons at once.

It is fitted here, not by scikit-learn, whose network cannot minimize a distance or skip missing targets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from ahmss_core.math.arrays import Array
from ahmss_prediction.examples import Progress, TrainingSet, both_ways, draw, varied
from ahmss_prediction.masses import GROUPS, Masses
from ahmss_prediction.state import WINDOW
from ahmss_prediction.track import Track

KNOTS = np.array([0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0])
WIDTH, BATCH, RATE, DECAY, DROPOUT = 192, 256, 3e-3, 0.5, 0.2
VARIANTS, EXAMPLES_A_SECOND, MOST_EXAMPLES, EPOCHS, LEAST_STEPS = 6, 100, 100_000, 12, 200
MOST_VARIED_FRAMES = 2_000_000  # which bounds the memory. So much motion needs less variety added
BODY_WEIGHT = 4.0  # of the whole body's error, against a part's
CLIP = 6.0  # standard deviations, so that a tracker's glitch cannot throw a prediction far


@dataclass(frozen=True, eq=False)
class Network:
    """This perceptron has two hidden layers. Its output is each centre's mean velocity up to each knot."""

    FEATURES: ClassVar = "history"
    LONGEST: ClassVar = 2.0
    SHAPES: ClassVar = {
        "knots": "k",
        "mean": "f",
        "scale": "f",
        "first": "fw",
        "first_bias": "w",
        "second": "ww",
        "second_bias": "w",
        "last": "wkgx",
        "last_bias": "kgx",
    }

    arrays: dict[str, Array]

    def moves(self, features: Array, horizon: float) -> Array:
        own = self.arrays
        hidden = np.clip((features - own["mean"]) / own["scale"], -CLIP, CLIP)
        for layer in ("first", "second"):
            hidden = np.maximum(hidden @ own[layer] + own[f"{layer}_bias"], 0.0)
        blend = np.array([np.interp(horizon, own["knots"], row) for row in np.eye(len(own["knots"]))])
        last, bias = np.tensordot(blend, own["last"], (0, 1)), np.tensordot(blend, own["last_bias"], 1)
        return horizon * (np.tensordot(hidden, last, 1) + bias)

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
        knots = np.append(KNOTS[longest > KNOTS], longest)
        sightings = both_ways(tracks)
        variants = min(VARIANTS, MOST_VARIED_FRAMES // sum(len(true.times) for _, true in sightings))
        sightings += [varied(true, chance) for _, true in sightings for _ in range(variants)]
        count = min(MOST_EXAMPLES, int(EXAMPLES_A_SECOND * sum(each.seconds + WINDOW for each in tracks)))
        progress("Drawing examples", 0.0)
        examples = draw(sightings, count, lambda left: knots + 0 * left, masses, features, chance)
        mean, scale = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-3
        examples = examples._replace(features=np.clip((examples.features - mean) / scale, -CLIP, CLIP))
        *hidden, last, last_bias = _descend(examples, chance, progress)
        shape = len(knots), len(GROUPS), 3
        values = knots, mean, scale, *hidden, last.reshape(-1, *shape), last_bias.reshape(shape)
        return cls(dict(zip(cls.SHAPES, values, strict=True))), {"examples": len(examples.features)}


def _descend(examples: TrainingSet, chance: np.random.Generator, progress: Progress) -> list[Array]:
    """Minimize the mean distance by AdamW, and return each layer's weights and biases in turn."""
    targets = examples.moves / examples.horizons[..., None, None]
    shares = np.array([[BODY_WEIGHT if group == "body" else 1.0] for group in GROUPS], "f4") / BATCH
    weights = np.isfinite(targets[..., :1]) * shares
    targets = np.nan_to_num(targets)
    values: list[Array] = []
    for before, after in pairwise((examples.features.shape[1], WIDTH, WIDTH, targets[0].size)):
        values += [chance.normal(0, before**-0.5, (before, after)).astype("f4"), np.zeros(after, "f4")]
    values[-2] *= 0.1
    means, squares = ([np.zeros_like(each) for each in values] for _ in range(2))
    steps = max(LEAST_STEPS, EPOCHS * len(targets) // BATCH)
    for step in range(1, steps + 1):
        rows = chance.integers(len(targets), size=BATCH)
        slopes = _slopes(values, examples.features[rows], targets[rows], weights[rows], chance)
        rate = RATE * min(20 * step / steps, 1 - (step - 1) / steps)
        for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            value *= 1 - rate * DECAY
            value -= rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step) * mean / (np.sqrt(square) + 1e-8)
        progress("Fitting", step / steps)
    return values


def _slopes(
    values: list[Array], inputs: Array, targets: Array, weights: Array, chance: np.random.Generator
) -> list[Array]:
    """Return the gradient of the weighted sum of distances for each of `values`, by backpropagation."""
    layers, gates = [inputs], []
    for matrix, bias in (values[0:2], values[2:4]):
        sums = layers[-1] @ matrix + bias
        kept = (sums > 0) & (chance.random(sums.shape, np.float32) >= DROPOUT)
        gates.append(kept * np.float32(1 / (1 - DROPOUT)))
        layers.append(sums * gates[-1])
    misses = (layers[-1] @ values[4] + values[5]).reshape(targets.shape) - targets
    distances = np.sqrt(np.einsum("...x,...x->...", misses, misses) + 1e-4)[..., None]
    back = (misses * (weights / distances)).reshape(len(inputs), -1)
    slopes: list[Array] = []
    for layer in (2, 1, 0):
        slopes[:0] = layers[layer].T @ back, back.sum(axis=0)
        if layer:
            back = back @ values[2 * layer].T * gates[layer - 1]
    return slopes
