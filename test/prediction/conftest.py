import pytest
from made_tracks import circling

from ahmss import prediction
from ahmss_prediction import svr


@pytest.fixture(scope="session")
def models():
    """A small one of each method, trained on people who go round in circles."""
    tracks = [circling(speed, radius=1.0, seconds=2.5) for speed in (0.8, 1.1, 1.4, 1.7)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(svr, "EXAMPLES", 200)
        patch.setattr(svr, "TRIAL_EXAMPLES", 60)
        return {name: prediction.train(tracks, prediction.Recipe(name)) for name in ("network", "svr")}


@pytest.fixture(params=["network", "svr"])
def model(request, models):
    return models[request.param]
