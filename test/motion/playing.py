"""Plays one person's script in a small scene, and reads the result."""

import numpy as np
from scenes import scene

import ahmss

WHO = "ann"


def play(folder, script, objects=None, rate=60, **person):
    person = {"script": script} | ({} if "seated_on" in person else {"at": [0, 0]}) | person
    return ahmss.run(scene(folder, objects, **{WHO: person}), rate=rate)


def faults(run):
    """Each failed action and broken limit, in words."""
    report = ahmss.check(run)
    broken = [f"{each.name} {each.value:.2f} at {each.time:.2f} s: {each.detail}" for each in report.broken]
    return [f"{each.command}: {each.reason}" for each in report.failures] + broken


def during(run, action, *phases):
    """Which frames lie in the last such action, or in some of its phases."""
    record = [each for each in run.actions if each.action == action][-1]
    spans = [each for each in record.phases if each.name in phases] if phases else [record]
    assert spans
    return np.any([(run.times >= each.start) & (run.times <= each.end) for each in spans], axis=0)


def pelvis_speed(run, human=WHO):
    return np.linalg.norm(np.gradient(run.postures(human)[:, :2], run.times, axis=0), axis=1)


def wall(start, end, **more):
    return {"type": "wall", "from": start, "to": end} | more


def table(at, size=(0.8, 1.2, 0.74), **more):
    return {"type": "table", "at": at, "size": list(size)} | more
