import numpy as np
import pytest
from playing import WHO, faults, play, wall


def doorway(hinge, corridor=None, **door):
    objects = {"wall": wall([0, -4], [0, 4]), "door": {"type": "door", "at": [0, 0], "hinge": hinge} | door}
    return objects | ({"opposite": wall([corridor, -4], [corridor, 4])} if corridor else {})


@pytest.mark.parametrize(
    ("side", "hinge", "cup"),
    [(-1, "left", False), (-1, "right", True), (1, "left", True), (1, "right", False)],
    ids=["push left", "push right with a cup", "pull left with a cup", "pull right"],
)
def test_a_door_is_opened_passed_and_shut_behind(tmp_path, side, hinge, cup):
    objects = doorway(hinge) | ({"cup": {"type": "cup", "state": {"level": 1}}} if cup else {})
    script = ["open door", f"walk to={-1.6 * side},0", "close door"]
    run = play(tmp_path, script, objects, at=[2 * side, 0.3], **({"holding": "cup"} if cup else {}))
    opening = run.values("door", "open")
    assert faults(run) == []
    assert (opening.max(), opening[-1]) == pytest.approx((1, 0), abs=0.01)
    assert run.frames[-1].people[WHO].place.x * side < 0
    assert np.abs(run.postures(WHO)[:, 1]).max() < 2  # through the doorway, not round the wall


def test_a_door_pulled_into_a_corridor_does_not_trap_the_person_behind_it(tmp_path):
    run = play(
        tmp_path, ["open door", "walk to=-1.5,0"], doorway("right", 1.42, width=0.8), at=[0.7, -2], heading=90
    )
    assert faults(run) == []
    assert np.abs(run.postures(WHO)[:, 1]).max() < 2.1


def test_a_door_is_opened_as_far_as_asked_and_no_second_time(tmp_path):
    run = play(tmp_path, ["open door amount=0.5", "open door amount=0.5"], doorway("left"), at=[-1, 0])
    assert faults(run) == []
    assert run.values("door", "open")[-1] == pytest.approx(0.5, abs=0.01)
    assert run.actions[1].end == run.actions[1].start
