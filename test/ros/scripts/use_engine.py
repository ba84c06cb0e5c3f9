"""OUT: use a graph as a front end would, and go on after the test has ended its nodes."""

from dataclasses import asdict
from pathlib import Path
from time import monotonic

from probe import PATIENCE, report

import ahmss
from ahmss_core.runs.live import Live
from ahmss_ros.client import Client
from ahmss_ros.engine import GraphEngine

got = {}


def error_of(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except ahmss.AhmssError as error:
        return [type(error).__name__, getattr(error, "code", ""), str(error)]
    return None


def until(condition, tick):
    deadline = monotonic() + PATIENCE
    while not condition():
        assert monotonic() < deadline, "waited in vain"
        tick()


got["bad_namespace"] = error_of(ahmss.connect("no such").__enter__)
got["nobody_there"] = error_of(ahmss.connect("elsewhere", timeout=0.5).__enter__)

with ahmss.connect("lab/people", timeout=PATIENCE) as engine:
    engine.pause()
    engine.reset()
    until(lambda: any(each.reason == "the scenario was reset" for each in engine.records), engine.tick)
    got["at_first"] = [engine.rate, engine.world.time, engine.busy, engine.records[0].command]
    got["offers"] = {each.action: each.hindrance for each in engine.offers("cup", "ann")}

    walk = engine.perform("ann", "walk to=1,0")
    later = engine.perform("ann", "wait seconds=9")
    got["tickets"], got["busy"] = [walk, later], engine.busy
    got["refused"] = error_of(engine.perform, "ann", "sit chair", if_busy="refuse")
    got["mistakes"] = [
        error_of(engine.perform, "ann", "fly"),
        error_of(engine.perform, "ann", "wait\0 seconds=1"),
        error_of(engine.cancel, "nobody", 1),
        error_of(engine.offers, "cupp"),
        error_of(engine.remove, "cupp"),
    ]
    got["cancelled"] = [engine.cancel("ann", id) for id in (0, later.command_id, later.command_id)]

    until(lambda: any(each.command_id == walk.command_id for each in engine.records), engine.tick)
    (record,) = (each for each in engine.records if each.command_id == walk.command_id)
    got["status_at_first"], times = record.status, []
    with Live(engine, lead=0.0) as live:
        live.listeners.append(lambda world: times.append(world.time))
        with live.engine():
            engine.resume()
        until(lambda: not engine.busy, live.tick)
        with live.engine():
            got["record"] = asdict(record)
            engine.pause()
    got["times"], got["place"] = times, engine.world.people["ann"].posture[:2].tolist()

    engine.add_object("desk", {"type": "table", "at": (0, 3)})
    engine.move("desk", "at: [1, 4]")
    engine.add_human("bob", "at: [-3, 0]")
    engine.remove("chair")
    got["edited"] = [sorted(engine.world.things), sorted(engine.world.people)]
    got["desk"] = list(engine.world.pose("desk").position)
    engine.reset()
    got["reset"] = [engine.world.time, sorted(engine.world.things), sorted(engine.world.people)]

# This one must miss the graph soon, but takes as long as any to find it.
with Client("lab/people", timeout=PATIENCE) as client:
    engine = GraphEngine(client)
    engine.offers()
    print("connected")
    until(Path("ended").exists, engine.tick)
    client.timeout = 1.0
    until(lambda: not engine.connected, engine.tick)
    last, began = engine.world, monotonic()
    got["same_frame"] = all(engine.tick() is last for _ in range(10))
    got["tick_seconds"] = (monotonic() - began) / 10
    got["gone"] = [error_of(engine.offers), error_of(engine.perform, "ann", "wait seconds=1")]
report(**got)
