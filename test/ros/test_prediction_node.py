"""The prediction node, with its default model, on one of our people and on a body from elsewhere."""

import numpy as np
from running import Script, assert_ends_quietly, processes, start

import ahmss
from ahmss import default_model, prediction

SCENARIO = "format: 1\nhumans: {ann: {at: [0, 0], script: ['walk to=6,0']}}"


def test_our_people_and_other_bodies_are_predicted(graph, tmp_path, monkeypatch):
    (tmp_path / "walk.yaml").write_text(SCENARIO)
    (walk,) = prediction.tracks_of_run(ahmss.run(tmp_path / "walk.yaml", rate=10))
    # The cache is filled here, and from less motion, since training under emulation takes minutes.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(default_model, "WALKERS", 1)
    model = default_model.default_model()
    settings = {"rate": 10, "autostart": False, "publish_clock": True, "roles": "server,algorithms,main"}
    described = processes(scenario="walk.yaml", predict=True, **settings)
    described["prediction"].environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    nodes = {name: start(graph, each) for name, each in described.items()}
    heard = Script(graph, "watch_predictions").results()

    assert "training" not in nodes["prediction"].log
    assert heard["markers"] == ["predictions/ann", "predictions/guest"]
    walking = [each for each in heard["ann"] if each["seconds"] > 2.0]
    assert len(walking) >= 3
    for each in walking:
        truth = model.masses.centres(walk.at(np.array(each["seconds"])))
        assert each["frame"] == "map"
        assert np.linalg.norm(each["centres"] - truth, axis=1).max() < 0.15  # she goes 0.65 m meanwhile
    guest = heard["guest"][-1]
    assert np.allclose(guest["centres"][0], (5.0, 1.2 * (guest["seconds"] - 100), 0.97), atol=0.25)
    assert_ends_quietly(*nodes.values())
