"""This module compares a model's errors with those of Taylor's series, on the same frames and filter."""

from collections.abc import Sequence

import numpy as np

from ahmss_core.errors import InputError
from ahmss_core.math.arrays import Array
from ahmss_prediction.examples import in_batches
from ahmss_prediction.model import Model
from ahmss_prediction.state import WINDOW, taylor, usable_frames
from ahmss_prediction.track import Track

BASELINES = {"taylor1": 1, "taylor2": 2, "still": 0}
PREDICTORS = ("model", *BASELINES)
CURVE_POINTS, CURVE_RATE = 10, 20.0


def guesses(model: Model, track: Track, frames: Array, horizon: float) -> dict[str, Array]:
    """Return each predictor's centres (frame, group, 3), `horizon` seconds after these frames."""
    predicted = model.predict(track, horizon, frames)
    states = [state for _, state in in_batches(track, frames, model.masses)]
    return {"model": predicted} | {
        name: np.concatenate([taylor(state, model.masses, horizon, order) for state in states])
        for name, order in BASELINES.items()
    }


def errors(
    model: Model, tracks: Sequence[Track], horizon: float, rate: float | None = None
) -> dict[str, Array]:
    """Return each predictor's errors (frame, group) in metres, on every frame or about `rate` a second."""
    model.check_horizon(horizon)
    found: dict[str, list[Array]] = {name: [] for name in PREDICTORS}
    for track in tracks:
        stride = max(1, round(len(track.times) / (track.seconds * rate))) if rate and track.seconds else 1
        if len(frames := usable_frames(track, horizon)[::stride]):
            truth = model.masses.centres(track.at(track.times[frames] + horizon))
            for name, guess in guesses(model, track, frames, horizon).items():
                found[name].append(np.linalg.norm(guess - truth, axis=-1))
    if not found["model"]:
        raise InputError(f"a horizon of {horizon:g} s needs a clip of at least {horizon + WINDOW:g} s")
    return {name: np.concatenate(each) for name, each in found.items()}


def curves(model: Model, tracks: Sequence[Track]) -> dict[str, list[float]]:
    """Return `horizon`, and each predictor's mean error for the whole body, as far as model and tracks go."""
    steps = np.linspace(0, model.longest, CURVE_POINTS + 1)[1:].tolist()
    shown = [horizon for horizon in steps if any(len(usable_frames(track, horizon)) for track in tracks)]
    horizons = shown or steps[:1]  # so that `errors` says how long a clip must be
    each = [errors(model, tracks, horizon, CURVE_RATE) for horizon in horizons]
    return {"horizon": horizons} | {name: [float(e[name][:, 0].mean()) for e in each] for name in PREDICTORS}
