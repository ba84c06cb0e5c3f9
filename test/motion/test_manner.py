"""What a seed makes of a person's walk."""

import numpy as np
import pytest
from scenes import scene

import ahmss
from ahmss_core.body.manner import WalkingManner
from ahmss_core.skeleton import SLOT

WALKER = {"at": [0, 0], "script": ["walk to=5,0"]}


def test_only_a_seed_varies_a_person_and_never_what_the_file_states(tmp_path):
    path = scene(tmp_path, ann=WALKER, bob={"at": [0, 2], "pace": 1}, cat={"at": [0, 4], "manner": "average"})
    unseeded, seeded, again = (ahmss.load(path, seed).world.scene.humans for seed in (None, 0, 0))
    for human in (*unseeded.values(), seeded["cat"]):
        assert (human.pace, human.manner) == (1, WalkingManner())
    assert seeded["ann"].pace == again["ann"].pace != 1 == seeded["bob"].pace
    assert seeded["ann"].manner == again["ann"].manner != seeded["bob"].manner != WalkingManner()


def test_the_drawn_arm_swing_shows_in_the_walk(tmp_path):
    path = scene(tmp_path, ann=WALKER | {"pace": 1})
    drawn = {ahmss.load(path, seed).world.scene.humans["ann"].manner.arm_swing: seed for seed in range(6)}
    least, most = (
        np.ptp(ahmss.run(path, drawn[swing], rate=15).postures("ann")[:, SLOT["left_shoulder"]][:, 1])
        for swing in (min(drawn), max(drawn))
    )
    assert most / least == pytest.approx(max(drawn) / min(drawn), rel=0.25)
    assert most > 1.2 * least


@pytest.mark.parametrize(("name", "sex"), [("woman", "female"), ("man", "male")])
def test_percentile_bodies_grow(tmp_path, name, sex):
    people = {f"p{n}": {"at": [0, n], "body": f"{name}_p{n}"} for n in (5, 50, 95)}
    bodies = [each.body for each in ahmss.load(scene(tmp_path, **people)).world.scene.humans.values()]
    assert {each.sex for each in bodies} == {sex}
    assert (np.diff([(each.height, each.mass) for each in bodies], axis=0) > 0).all()
