"""This module trains the default prediction model on synthesized motion at first use, and caches it."""

import json
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.ndimage import gaussian_filter1d

import ahmss
import ahmss_prediction
from ahmss.paths import CONFIG
from ahmss.prediction import Model, Track, load_model, save_model, tracks_of_run, train
from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.draft import Draft

RATE = 30.0
WALKERS, WALKS = 6, 12
HEIGHTS, SPEEDS, DISTANCES, WAITS = (1.55, 1.95), (0.6, 1.7), (0.5, 6.0), (0.3, 2.0)
STRAYS = {2.0: 0.07, 0.2: 0.03, 0.07: 0.005}  # metres that a joint strays, by the seconds that it takes


def default_model(say: Callable[[str], None] = lambda _: None) -> Model:
    """Return the cached model, or train one.

    A cached file that is damaged is made again, and a cache that cannot be written is done without.
    """
    path = cache_path()
    with suppress(InputError):
        return load_model(path)
    say(f"training the default model on synthesized motion, to keep in {path}")
    model = train(synthesized_tracks())
    with suppress(OSError):
        path.unlink()  # a damaged one might not be known for a model
    try:
        save_model(model, path)
    except InputError as error:
        say(f"the default model was not cached: {error}")
    return model


def cache_path() -> Path:
    """Return the cache file, named for the code that trains it so that an upgrade meets no old model."""
    sources = [Path(__file__), *sorted(Path(ahmss_prediction.__file__).parent.glob("*.py"))]
    digest = sha256(version("ahmss").encode() + b"".join(each.read_bytes() for each in sources))
    return user_cache_path("ahmss") / f"prediction-{digest.hexdigest()[:12]}.safetensors"


def synthesized_tracks() -> list[Track]:
    """Return the training tracks: the shipped room, people who wander, and a noisy copy of each."""
    tracks = [*tracks_of_run(ahmss.run("room", rate=RATE)), *(wanderer(seed) for seed in range(WALKERS))]
    chance = np.random.default_rng(0)
    return tracks + [_straying(track, chance) for track in tracks]


def _straying(track: Track, chance: np.random.Generator) -> Track:
    """Return a track with smooth random noise added to its joints.

    Synthesized people all move alike, so a model of them alone reads meaning into anyone else's build and
    style.
    """
    points = track.points.copy()
    for seconds, metres in STRAYS.items():
        noise = gaussian_filter1d(chance.normal(size=points.shape), seconds * RATE, axis=0, mode="wrap")
        points += metres * noise / noise.std()
    return Track(track.times, points)


def wanderer(seed: int, walks: int = WALKS) -> Track:
    """Return the track of someone who walks this way and that on a bare floor, and now and then waits."""
    chance, place, script = np.random.default_rng(seed), np.zeros(2), []
    for _ in range(walks):
        angle = chance.uniform(-np.pi, np.pi)
        place += chance.uniform(*DISTANCES) * np.array([np.cos(angle), np.sin(angle)])
        script.append(f"walk to={place[0]:.2f},{place[1]:.2f} speed={chance.uniform(*SPEEDS):.2f}")
        if chance.random() < 0.3:
            script.append(f"wait seconds={chance.uniform(*WAITS):.2f}")
    person = {"at": [0, 0], "height": round(chance.uniform(*HEIGHTS), 2), "script": script}
    text = json.dumps({"format": 1, "humans": {"wanderer": person}})
    return tracks_of_run(ahmss.run(Draft(CONFIG / "scenarios" / "wanderer.yaml", text), rate=RATE))[0]
