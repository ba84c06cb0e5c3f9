"""Tick an engine yourself, and choose each command by what came of the last."""

import ahmss

engine = ahmss.start("room", rate=30, scripts=False)


def do(command: str) -> bool:
    engine.perform("instructor", command)
    while engine.busy:
        engine.tick()
    record = engine.records[-1]
    print(f"{command}: {record.status}. {record.reason}")
    return record.status == "done"


if not do("walk to=tv"):
    do("open door")
    do("walk to=tv")
print(f"The door is {engine.world.value('door.open'):.0%} open")
