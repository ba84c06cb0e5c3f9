"""What holds for any model: no sight of the future, and no favoured place, heading, side or rate."""

import numpy as np
import pytest
from made_tracks import circling
from shared_data import MOCAP, needs_shared

from ahmss import InputError, prediction
from ahmss.prediction import Recipe, Track
from ahmss_core.math import rotations
from ahmss_prediction import network
from ahmss_prediction.state import usable_frames

CMU = MOCAP / "cmu"
UNEVEN = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.07, 60))


def assert_same_guesses(model, first, second, frames):
    expected, found = (prediction.guesses(model, track, frames, 0.5) for track in (first, second))
    for name in expected:
        assert np.allclose(found[name], expected[name], rtol=0, atol=1e-9), name


@pytest.mark.parametrize("times", [None, UNEVEN], ids=["even", "uneven"])
@pytest.mark.parametrize("now", [8, 21, 50])
def test_changing_or_dropping_later_frames_changes_no_prediction(model, times, now):
    track = circling(1.2, 1.0, times=times)
    points, later = track.points.copy(), track.times.copy()
    points[now + 1 :] = np.random.default_rng(now).normal(0, 100, points[now + 1 :].shape)
    later[now + 1 :] += 3.0
    frames = usable_frames(track.cut(slice(now + 1)))
    assert_same_guesses(model, track, Track(later, points), frames)
    assert_same_guesses(model, track, track.cut(slice(now + 1)), frames)
    after = [model.predict(each, 0.5, [now + 1]) for each in (track, Track(track.times, points))]
    assert not np.allclose(*after, atol=0.1)


@needs_shared(CMU)
def test_changing_the_later_frames_of_a_capture_file_changes_no_prediction(model, tmp_path):
    lines = (CMU / "16_17.bvh").read_text().splitlines()
    lines[-200:] = lines[-201:-401:-1]  # the walker goes back the way they came
    (tmp_path / "changed.bvh").write_text("\n".join(lines))
    whole, changed = (
        prediction.track_of_file(path) for path in (CMU / "16_17.bvh", tmp_path / "changed.bvh")
    )
    assert np.abs(whole.points[-1] - changed.points[-1]).max() > 0.5
    assert_same_guesses(model, whole, changed, usable_frames(whole)[:-200])


def test_predictions_turn_move_and_mirror_with_the_person(model):
    track, turn, shift = circling(1.2, 1.0), rotations.about_z(2.9), np.array([40.0, -7.0, 3.0])
    expected = model.predict(track)
    moved = Track(track.times + 1000, rotations.rotate(turn, track.points) + shift)
    assert np.allclose(model.predict(moved), rotations.rotate(turn, expected) + shift, atol=1e-6)
    assert np.allclose(model.predict(track.mirrored()), expected[:, [0, 1, 2, 4, 3, 6, 5]] * (1, -1, 1))


def test_a_model_learns_a_curve_that_the_first_order_misses(model):
    errors = prediction.errors(model, [circling(1.25, 1.0)], 0.5)
    assert errors["taylor1"][:, 0].mean() == pytest.approx(1.25**2 * 0.5**2 / 2, rel=0.05)
    assert errors["model"][:, 0].mean() < 0.4 * errors["taylor1"][:, 0].mean()


@pytest.mark.parametrize("times", [np.arange(0, 2.5, 0.1), np.arange(0, 2.5, 1 / 240), UNEVEN], ids=len)
def test_the_network_works_at_rates_that_it_was_not_given(models, times):
    errors = prediction.errors(models["network"], [circling(1.25, 1.0, times=times)], 0.5)
    assert errors["model"][:, 0].mean() < 0.4 * errors["taylor1"][:, 0].mean()


def test_the_networks_slopes_are_those_of_its_loss(monkeypatch):
    monkeypatch.setattr(network, "DROPOUT", 0.0)
    chance = np.random.default_rng(0)
    values = [chance.normal(size=shape) for shape in ((4, 5), 5, (5, 5), 5, (5, 6), 6)]
    inputs, targets, weights = (
        chance.normal(size=(7, 4)),
        chance.normal(size=(7, 2, 3)),
        chance.random((7, 2, 1)),
    )

    def loss(a, b, c, d, e, f):
        outputs = np.maximum(np.maximum(inputs @ a + b, 0) @ c + d, 0) @ e + f
        return (weights[..., 0] * np.linalg.norm(outputs.reshape(7, 2, 3) - targets, axis=-1)).sum()

    for n, slope in enumerate(network._slopes(values, inputs, targets, weights, chance)):
        nudge = 1e-6 * chance.normal(size=slope.shape)
        rise = loss(*values[:n], values[n] + nudge, *values[n + 1 :]) - loss(*values)
        assert rise == pytest.approx((slope * nudge).sum(), rel=1e-2)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda model: model.predict(circling(1, 1), 2.5), "at most 2 s"),
        (lambda model: model.predict(circling(1, 1), float("nan")), "above 0"),
        (lambda model: model.predict(circling(1, 1, seconds=0.05)), "0.1 s of motion before it"),
        (lambda model: prediction.errors(model, [circling(1, 1, seconds=0.5)], 0.5), "at least 0.6 s"),
        (lambda model: prediction.curves(model, [circling(1, 1, seconds=0.25)]), "at least 0.3 s"),
        (lambda _: Track([0.0], [[0.0, 0.0, 0.0]]), "needs 13 points"),
        (lambda _: prediction.train([circling(1, 1, seconds=0.3)]), "at least 0.5 s"),
        (lambda _: Recipe(features="I"), "unknown feature set 'I'"),
        (lambda _: Track(np.zeros(2), np.zeros((2, 13, 3))), "later than the one before"),
        (lambda _: Track(np.zeros(1), np.full((1, 13, 3), np.nan)), "finite"),
    ],
)
def test_a_mistake_is_named(models, attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(models["network"])
