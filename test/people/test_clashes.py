import numpy as np

from ahmss_core.planning import Arrival, RootTrajectory, Route
from ahmss_core.traffic import Mover
from ahmss_main.traffic import first_clash, hands_of


def test_a_graze_that_only_some_looks_catch_is_not_waited_out():
    walker = Mover("ann", np.array([0.0, 4.0]), np.array([(-2.6, 0.0), (2.6, 0.0)]), 0.3, person=True)
    stayer = Mover("bob", np.array([0.05]), np.array([(0.0, 0.59999)]), 0.3, person=True)
    assert first_clash(walker, [stayer], 0.0) == (stayer, None)


def test_a_reaching_hand_is_reserved_until_it_is_back():
    times, wrist = np.arange(5.0), {"right": np.array([0.6, 0.0, 1.0])}
    route = Route(
        root=RootTrajectory.from_places(0.0, np.zeros(4)),
        rest=np.zeros(81),
        end=0.0,
        arrivals=(Arrival(times, times, wrists=wrist),),
    )
    passer = Mover("bob", np.array([0.0, 3.0]), np.array([(0.9, -2.0), (0.9, 2.0)]), 0.28, person=True)
    (hand,) = hands_of("ann", route, 0.0)
    assert first_clash(passer, [hand], 0.0).delay > 0
    assert hands_of("ann", route, 4.0) == []
