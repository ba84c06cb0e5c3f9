"""A small neural network can stand in for a table. scikit-learn trains it, and only its weights are kept."""

import warnings

import numpy as np

from ahmss_algorithms.reach_tables import cache
from ahmss_algorithms.reach_tables.table import ArmTable
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array

LAYERS = (96, 96, 48)
ENTRIES, EPOCHS = 100_000, 40
POSITION_GAIN = 3.0  # brings metres to the size of the other inputs
SCHEDULE = (4e-3, 0.75), (5e-4, 0.25)  # each learning rate, and its share of the epochs


def _features(palms: Array) -> Array:
    """Return the network's inputs (n, 12). A rotation goes in as its matrix, which has no sign to learn."""
    matrices = rotations.to_matrix(palms[:, 3:]).reshape(-1, 9)
    return np.column_stack([POSITION_GAIN * palms[:, :3], matrices]).astype(np.float32)


class ArmNetwork:
    """This multilayer perceptron maps palm poses (n, 7) to angles (n, 9), as learned from a table."""

    def __init__(self, table: ArmTable, entries: int = ENTRIES, epochs: int = EPOCHS) -> None:
        self._arm = table.arm
        key = cache.digest(table.key, LAYERS, POSITION_GAIN, entries, epochs)
        self._layers = list(cache.cached(key, lambda: _trained(table, entries, epochs)).values())
        self.stored_bytes = sum(each.nbytes for each in self._layers)

    def predicted(self, palms: Array) -> Array:
        values = _features(palms)
        for layer in self._layers:
            values = values @ layer[:-1] + layer[-1]
            if layer is not self._layers[-1]:
                values = np.tanh(values)
        return np.clip(values, self._arm.lower, self._arm.upper)


def _trained(table: ArmTable, entries: int, epochs: int) -> cache.Arrays:
    """Train the network, and return each layer's weights with its biases as a last row."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    angles = table.entries[np.random.default_rng(0).permutation(len(table.entries))[:entries]]
    inputs = _features(table.arm.palms(angles))
    model = MLPRegressor(
        hidden_layer_sizes=LAYERS, activation="tanh", batch_size=256, warm_start=True, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the epochs are counted
        for rate, share in SCHEDULE:
            model.set_params(learning_rate_init=rate, max_iter=max(round(share * epochs), 1))
            model.fit(inputs, angles)
    layers = zip(model.coefs_, model.intercepts_, strict=True)
    return {f"layer{n}": np.vstack(layer).astype(np.float32) for n, layer in enumerate(layers)}
