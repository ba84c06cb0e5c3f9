"""This module decides how a command that is given at a moment of a run is written in the script."""

from math import ceil, floor
from typing import Any

from ahmss_core.formats.scenarios.steps import Command, endless
from ahmss_core.scene.phase import MAX_SECONDS
from ahmss_viz.studio.sources.run import DraftRun

STRAIGHT_AFTER = 1.5  # seconds after a script's end, within which a command needs no wait before it
SHORTEST_WAIT = 0.05
TIME_STEP = 0.01  # seconds, to which times are written


def script_with_next(run: DraftRun, human: str, command: str, *, mix: bool) -> list[Any]:
    """Return a script in which a command follows the one that was written last, or is mixed into it."""
    *earlier, last = run.draft.steps_of(human)
    if isinstance(last, str):
        return [*earlier, f"{last} while {command}"] if mix else [*earlier, last, command]
    if mix:
        return [*earlier, last | {"do": f"{last['do']} while {command}"}]
    # Steps with one time are done in order, but one that mixes has no place in that order.
    end = ceil(max(each.end for each in run.last_command(human)) / TIME_STEP) * TIME_STEP
    at = max(end, float(last["at"])) if "mix" in last else last["at"]
    return [*earlier, last, {"at": at, "do": command}]


def script_with_command_at(run: DraftRun, human: str, command: str, time: float, *, mix: bool) -> list[Any]:
    """Return a script in which a command comes at a time, which the run must have reached.

    It stays a plain list of commands if the person has finished by then. Otherwise it gets a timed step.
    """
    script, steps, records = run.draft.steps_of(human), run.scenario.scripts[human], run.records_of(human)
    times = {each.at for each in steps if isinstance(each, Command)} - {None}
    idle = round(time - max((each.end for each in records), default=0.0), 2)
    has_finished = all(each.status == "done" and each.end <= time + 1e-6 for each in records)
    has_begun = bool(records) or not steps
    if has_begun and has_finished and not (times or endless(steps)) and idle <= MAX_SECONDS:
        if idle >= (STRAIGHT_AFTER if records else SHORTEST_WAIT):
            return [*script, f"wait seconds={idle:g}", command]
        if mix and script and isinstance(script[-1], str):
            return script_with_next(run, human, command, mix=True)
        return [*script, command]
    at = round(floor(time / TIME_STEP + 1e-4) * TIME_STEP, 2)  # so that it is before what begins at that time
    while at in times:  # or it would wait for the step that has this time
        at = round(at + TIME_STEP, 2)
    return [*script, {"at": at, "do": command} | ({"mix": True} if mix else {})]
