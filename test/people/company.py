"""Plays several people's scripts in a small scene."""

import numpy as np
from scenes import finish, scene

import ahmss

CUP = {"cup": {"type": "cup", "state": {"level": 1}}}


def play(folder, objects=None, rate=30, **humans):
    engine = ahmss.start(scene(folder, objects, **humans), rate=rate)
    return ahmss.Run(rate, finish(engine, 90), engine.records)


def faults(run):
    report = ahmss.check(run)
    broken = [f"{each.name} {each.value:.2f} at {each.time:.2f} s: {each.detail}" for each in report.broken]
    return [f"{each.human}, {each.command}: {each.reason}" for each in report.failures] + broken


def person(x, y, *script, **more):
    return {"at": [x, y], "script": script} | more


def going(start, goal, **more):
    return person(*start, "walk to={:.3f},{:.3f}".format(*goal), **more)


def wall(start, end):
    return {"type": "wall", "from": start, "to": end}


def doorway(**door):
    return {"wall": wall([0, -40], [0, 40]), "door": {"type": "door", "at": [0, 0]} | door}


def end_of(run, human):
    return run.postures(human)[-1, :2]


def least_distance(run, first, second):
    return np.linalg.norm(run.postures(first)[:, :2] - run.postures(second)[:, :2], axis=1).min()


def record(run, human, action):
    return next(each for each in run.actions if (each.human, each.action) == (human, action))
