"""This module holds a trained predictor, and trains one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.math.arrays import Array
from ahmss_core.skeleton import mirror_name
from ahmss_prediction.examples import SHORTEST_HORIZON, Progress, in_batches
from ahmss_prediction.features import FEATURE_SETS, features_of
from ahmss_prediction.masses import GROUPS, Masses
from ahmss_prediction.network import Network
from ahmss_prediction.state import WINDOW, usable_frames
from ahmss_prediction.svr import Svr
from ahmss_prediction.track import FLIP, Track

METHODS: dict[str, type[Network] | type[Svr]] = {"network": Network, "svr": Svr}
LONGEST_HORIZON = 2.0
LEAST_SECONDS = 0.5  # of a clip to train on
_MIRROR_ORDER = [GROUPS.index(mirror_name(name)) for name in GROUPS]


@dataclass(frozen=True, eq=False)
class Model:
    """A model predicts centres of mass with a trained regressor."""

    method: str
    features: str
    longest: float
    """This is the longest horizon that it was trained for, in seconds."""
    settings: dict[str, float]
    """These are the values that training chose. They are kept only for people to read."""
    masses: Masses
    regressor: Network | Svr

    def check_horizon(self, horizon: float) -> None:
        if not 0 < horizon <= self.longest:
            raise InputError(
                f"the horizon must be above 0 and at most {self.longest:g} s, "
                f"which this model was trained for, not {horizon:g}"
            )

    def predict(self, track: Track, horizon: float = 0.5, frames: Array | None = None) -> Array:
        """Return where the centres (frame, group, 3) will be, `horizon` seconds after each frame.

        Without `frames`, only the last is used. No prediction reads a frame after its own.
        """
        self.check_horizon(horizon)
        frames = np.array([len(track.times) - 1]) if frames is None else np.asarray(frames)
        if not len(frames) or not np.isin(frames, usable_frames(track)).all():
            raise InputError(f"a prediction needs a frame of the track with {WINDOW:g} s of motion before it")
        # The mirror image is a second opinion, and makes left and right alike.
        mirrored = self._one_way(track.mirrored(), horizon, frames)[:, _MIRROR_ORDER] * FLIP
        return (self._one_way(track, horizon, frames) + mirrored) / 2

    def _one_way(self, track: Track, horizon: float, frames: Array) -> Array:
        found = []
        for _, state in in_batches(track, frames, self.masses):
            moves = self.regressor.moves(features_of(state, self.masses, self.features), horizon)
            found.append(state.to_world(self.masses.centres(state.points) + moves))
        return np.concatenate(found)


@dataclass(frozen=True)
class Recipe:
    """A recipe says how to train a model. What is left out is the method's own default."""

    method: str = "network"
    features: str | None = None
    longest: float | None = None
    """A longer horizon spreads the examples more thinly."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(unknown_name("method", self.method, METHODS))
        if self.features is not None and self.features not in FEATURE_SETS:
            raise InputError(unknown_name("feature set", self.features, FEATURE_SETS))
        if self.longest is not None and not SHORTEST_HORIZON <= self.longest <= LONGEST_HORIZON:
            span = f"from {SHORTEST_HORIZON:g} to {LONGEST_HORIZON:g} s"
            raise InputError(f"the longest horizon must be {span}, not {self.longest:g}")
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")


def fit(tracks: Sequence[Track], masses: Masses, recipe: Recipe, progress: Progress | None = None) -> Model:
    """Train a model on the tracks that are long enough. Raise InputError if none is."""
    tracks = [t for t in tracks if t.seconds >= LEAST_SECONDS and len(usable_frames(t, SHORTEST_HORIZON))]
    if not tracks:
        raise InputError(f"training needs a clip of at least {LEAST_SECONDS:g} s and three frames")
    method = METHODS[recipe.method]
    features = recipe.features or method.FEATURES
    shown = max(track.times[-1] - track.times[usable_frames(track)[0]] for track in tracks)
    longest = min(recipe.longest or method.LONGEST, round(float(shown), 2))
    chance = np.random.default_rng(recipe.seed)
    regressor, settings = method.fit(tracks, masses, features, longest, chance, progress or (lambda *_: None))
    return Model(recipe.method, features, longest, settings, masses, regressor)
