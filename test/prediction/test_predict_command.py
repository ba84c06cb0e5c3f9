import json
import runpy
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

import ahmss
from ahmss import default_model, motions, prediction
from ahmss.cli import app

EXAMPLE = Path(__file__).parents[2] / "examples" / "prediction" / "aim_ahead.py"


@pytest.fixture(scope="module")
def folder(room, tmp_path_factory):
    """With the room's first seconds as `room.bvh`, and a `model` of them."""
    folder = tmp_path_factory.mktemp("predict")
    ahmss.Run(room.rate, room.frames[:300], []).save(folder / "room.bvh")
    with pytest.MonkeyPatch.context() as patch, suppress(SystemExit):
        patch.setattr(
            sys, "argv", ["ahmss", "predict", "train", f"{folder}/room.bvh", "--out", f"{folder}/model"]
        )
        app.main()
    return folder


@pytest.fixture
def predict(folder, monkeypatch, capsys):
    def run(line):
        monkeypatch.chdir(folder)
        monkeypatch.setattr(sys, "argv", ["ahmss", "predict", *line.split()])
        with pytest.raises(SystemExit) as ended:
            app.main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_a_trained_model_is_evaluated_and_plotted(predict, folder):
    status, out, err = predict("evaluate model room.bvh --horizon 0.6 --json --plot errors.png")
    figures = json.loads(out)
    assert (status, figures["frames"], "Reading" in err) == (0, 300 - 3 - 18, True)
    assert 0 < figures["model"] < 0.5 * min(figures["taylor1"], figures["taylor2"])
    assert len(Image.open(folder / "errors.png").getcolors(2**16)) > 20


def test_a_query_takes_clips_from_the_library(predict, room):
    with motions.open_library() as library:
        motions.save_run(library, ahmss.Run(room.rate, room.frames[:300], []), "start")
        library.annotate("start", "happy")
    by_file, by_query = (
        json.loads(predict(f"evaluate model {it} --json")[1]) for it in ("room.bvh", "--query happy")
    )
    assert by_query["taylor1"] == pytest.approx(by_file["taylor1"], abs=1e-3)
    assert "no clip" in predict("train --query sad --out other")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --out model", "give BVH or AMC files"),
        ("train room.bvh missing.bvh --out model", "missing.bvh"),
        ("train room.bvh --out room.bvh", "not a folder or a capture file"),
        ("train room.bvh --out model --method svm", "Did you mean 'svr'"),
        ("train room.bvh --out model --longest 5", "from 0.1 to 2 s"),
        ("evaluate room.bvh room.bvh", "not a model"),
        ("evaluate model room.bvh --horizon 0", "above 0"),
        ("evaluate model room.bvh --plot errors.doc", "unknown extension"),
        ("evaluate model room.bvh --library other.db", "no effect"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(predict, folder, line, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, _, err = predict(line)
    assert (status, cause in err) == (2, True), err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_aiming_at_the_prediction_hits_more_often(folder, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["aim", f"{folder}/model", f"{folder}/room.bvh"])
    runpy.run_path(str(EXAMPLE))
    model, first, second = (int(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert model > max(first, second) > 0


def test_a_wanderer_goes_somewhere():
    track = default_model.wanderer(seed=0, walks=1)
    head = track.points[:, prediction.POINTS.index("head")]
    assert 0.5 < ((head[-1] - head[0]) ** 2).sum() ** 0.5 < 6.1
