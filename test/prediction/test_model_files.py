import os
import pickle
from dataclasses import replace

import numpy as np
import pytest
from made_tracks import circling

from ahmss import InputError, default_model
from ahmss.prediction import load_model, save_model


@pytest.fixture
def saved(models, tmp_path):
    save_model(models["network"], tmp_path / "model")
    return tmp_path / "model"


def test_a_loaded_model_predicts_the_same(model, tmp_path):
    save_model(model, tmp_path / "model")
    loaded, track = load_model(tmp_path / "model"), circling(1.0, 1.5)
    assert np.allclose(loaded.predict(track), model.predict(track), rtol=0, atol=1e-9)
    assert (loaded.settings, loaded.longest) == (model.settings, model.longest)


def test_a_pickle_is_refused_and_not_run(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "model").write_bytes(pickle.dumps(MakesFolder()))
    with pytest.raises(InputError, match="not a model"):
        load_model(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "not a model"),
        (lambda data: data[:-10], "cut short"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: data.replace(b'format\\":1', b'format\\":2'), "format 2 is not known"),
        (lambda data: data.replace(b"network", b"netwerk"), "unknown method"),
    ],
)
def test_a_changed_file_is_refused(saved, change, cause):
    saved.write_bytes(change(saved.read_bytes()))
    with pytest.raises(InputError, match=cause):
        load_model(saved)


def test_arrays_that_do_not_suit_the_features_are_refused(model, tmp_path):
    save_model(replace(model, features="A"), tmp_path / "model")
    with pytest.raises(InputError, match="'mean' is missing, of the wrong shape"):
        load_model(tmp_path / "model")


def test_a_huge_file_is_refused(saved):
    os.truncate(saved, 2**32)
    with pytest.raises(InputError, match="at most 32 MiB"):
        load_model(saved)


def test_the_default_model_is_cached_mended_and_made_without_a_cache(models, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(default_model, "synthesized_tracks", list)
    monkeypatch.setattr(default_model, "train", lambda _: models["network"])
    said, path = [], default_model.cache_path()
    for _ in range(2):
        default_model.default_model(said.append)
    assert len(said) == 1
    path.write_bytes(path.read_bytes()[:1000])
    default_model.default_model(said.append)
    assert (len(said), load_model(path).method, list(path.parent.iterdir())) == (2, "network", [path])
    monkeypatch.setenv("XDG_CACHE_HOME", str(path))
    assert default_model.default_model(said.append) is models["network"]
    assert "not cached" in said[-1]
