"""This module turns what people did into scripts that do it again."""

from collections import defaultdict
from dataclasses import dataclass
from math import dist
from typing import Any

from ahmss import api
from ahmss.shell.history.journal import Journal, LineHistory
from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.steps import commands_in
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.model import Scene
from ahmss_main.commands.binding import offers
from ahmss_main.commands.grammar import with_clauses

MOVED = 0.2  # metres; less is only a shift of weight
INSTANT = 1e-6
SET_ASIDE = "The script as it was:"


@dataclass
class ScriptLine:
    """This is one line of a script to be written, with its start and end in scene seconds."""

    human: str
    start: float
    end: float
    parts: list[tuple[float, list[str]]]
    """Each part is the time at which an action's command began, and the action's words."""
    step: Any = None
    """This is the step as the scenario's script has it, if it came from there and ran whole."""
    number: int = 0
    """This is its place in the scenario's own script, from 1.

    It is 0 if it was typed, or joined by what was.
    """

    @property
    def text(self) -> str:
        if len({start for start, _ in self.parts}) == 1:
            return " while ".join(" ".join(words) for _, words in self.parts)
        return " while ".join(_delayed(words, start - self.start) for start, words in self.parts)


def with_scripts(draft: Draft, journal: Journal, scene: Scene, notes: list[str]) -> Draft:
    """Return the draft with new scripts for those who were given commands. `scene` is the draft's.

    What is not saved as it happened is added to `notes`.
    """
    own = {id: draft.steps_of(id) for id in scene.humans}
    # What came of a loop, a choice or an interruption cannot be matched to its step, so such scripts stay.
    kept = journal.history.scripted and not all(
        _is_one_command(step) for each in own.values() for step in each
    )
    if kept:
        notes.append(
            "the scripts have timed steps, loops or choices, so they are kept whole. "
            "What was typed follows them"
        )
    lines = _mixed(_lines(draft, journal, scene, notes, typed_only=kept))
    commanded = dict.fromkeys(line.human for line in lines if not line.number)
    scripts = {id: own[id] + _wait_for_timed_steps(draft, id) if kept else [] for id in commanded}
    nested = {id: (len(scene.humans[id].steps) - len(own[id])) * kept for id in own}
    ends: dict[str, list[tuple[float, int]]] = defaultdict(list)
    awaited: dict[tuple[str, str], int] = {}
    for line in lines:
        if (script := scripts.get(line.human)) is None:
            ends[line.human].append((line.end, line.number))
            continue
        for other in (id for id in ends if id != line.human and line.step is None):
            last = max((number for end, number in ends[other] if end <= line.start + INSTANT), default=0)
            if last > awaited.get((line.human, other), 0):
                awaited[line.human, other] = last
                script.append(f"wait for={other}.{last}")
        script.append(line.step or line.text)
        ends[line.human].append((line.end, len(script) + nested[line.human]))
    for id, script in scripts.items():
        if script[: len(own[id])] != own[id]:
            notes.append(f"what {id} did here takes the place of their script, which is kept as a comment")
            draft = _set_aside(draft, id)
        draft = draft.with_steps(id, script)
    return draft


def without_stranded_scripts(draft: Draft, notes: list[str]) -> Draft:
    """Return the draft with each script that keeps it from starting turned into a comment.

    Such a script may name a step or an object that is gone.
    """
    try:
        api.start(draft)
    except InputError as error:
        for id in draft.drawn("humans") or ():
            script = draft.script_keys(id)
            places = (place for keys, place in draft.document.places.items() if keys[: len(script)] == script)
            if draft.steps_of(id) and error.where in places:
                notes.append(f"the script of {id} is kept only as a comment: {error.problem}")
                return without_stranded_scripts(_set_aside(draft, id), notes)
        raise InputError(f"the scenario would not run: {error.problem}") from None
    return draft


def _set_aside(draft: Draft, human: str) -> Draft:
    keys = draft.script_keys(human)
    return draft.with_copy_as_comment(keys, SET_ASIDE).with_value(keys, [])


def _wait_for_timed_steps(draft: Draft, human: str) -> list[str]:
    """Return a command that holds back what follows it until a person's last timed step, if there is one."""
    commands = commands_in(api.load(draft).scripts.get(human, ()))
    timed = sorted((each.at, each.number) for each in commands if each.at is not None)
    return [f"wait for={human}.{number}" for _, number in timed[-1:]]


def _is_one_command(step: Any) -> bool:
    return isinstance(step, str) or (isinstance(step, dict) and "do" in step and "at" not in step)


def _lines(
    draft: Draft, journal: Journal, scene: Scene, notes: list[str], *, typed_only: bool
) -> list[ScriptLine]:
    """Return a line for each command in order of time, leaving out the actions that were not done."""
    commands: dict[int, list[tuple[ActionRecord, list[str]]]] = defaultdict(list)
    for record, words in with_clauses(journal.done):
        if not typed_only or record.command_id in journal.history.given:
            commands[record.command_id].append((record, words))
    scripted = scene.humans if journal.history.scripted and not typed_only else ()
    steps = {id: enumerate(draft.steps_of(id), 1) for id in scripted}
    lines = []
    for id, actions in sorted(commands.items()):
        first, history = actions[0][0], journal.history.lines.get(id)
        if first.human not in scene.humans:
            continue
        typed = id in journal.history.given or first.human not in steps
        number, step = (0, None) if typed else next(steps[first.human], (0, None))
        shared = min(_delay(words) for _, words in actions)
        parts = [
            (first.start - shared, _with_object(words, history.scene if history else scene, scene))
            for record, words in actions
            if record.status == "done"
        ]
        notes += [
            f"`{' '.join(words)}` is left out ({record.status})"
            for record, words in actions
            if record.status != "done"
        ]
        end = max(record.end for record, _ in actions)
        if len(parts) == len(actions):
            whole = [words for _, words in parts] == [words for _, words in actions]
            lines.append(
                ScriptLine(first.human, first.start - shared, end, parts, step if whole else None, number)
            )
        elif parts:
            lines.append(ScriptLine(first.human, first.start - shared, end, parts, number=number))
        elif walk := _equivalent_walk(history):
            notes.append(f"`{' '.join(walk)}` takes {first.human} to where that ended")
            lines.append(ScriptLine(first.human, end, end, [(end, walk)], number=number))
    return sorted(lines, key=lambda line: line.start)


def _mixed(lines: list[ScriptLine]) -> list[ScriptLine]:
    """Merge each line that began while the person's last was going on into that one."""
    mixed: list[ScriptLine] = []
    latest: dict[str, ScriptLine] = {}
    for line in lines:
        host = latest.get(line.human)
        if host and line.start < host.end - INSTANT:
            host.parts, host.end, host.step = host.parts + line.parts, max(host.end, line.end), None
            host.number = line.number
        else:
            mixed.append(line)
            latest[line.human] = line
    return mixed


def _equivalent_walk(history: LineHistory | None) -> list[str]:
    """Return the words of a walk to where a line left the person, or none if they hardly moved."""
    if not (history and history.end and history.ends_standing):
        return []
    x, y, heading = history.end
    moved = dist(history.start[:2], (x, y)) > MOVED
    spot = ",".join(f"{each:.2f}" for each in (x, y, *history.end_floor))
    return ["walk", f"to={spot}", f"heading={heading:.0f}"] if moved else []


def _with_object(words: list[str], then: Scene, now: Scene) -> list[str]:
    """Return a command's words with its object named, if the name has become necessary.

    `sit` needs its object once a second chair has been added.
    """
    before, after = ([o.object for o in offers(each) if o.action == words[0]] for each in (then, now))
    named = len(words) > 1 and "=" not in words[1]
    return [words[0], *before, *words[1:]] if not named and len(before) == 1 and len(after) > 1 else words


def _delay(words: list[str]) -> float:
    return next((float(word.removeprefix("delay=")) for word in words if word.startswith("delay=")), 0.0)


def _delayed(words: list[str], seconds: float) -> str:
    delay = round(_delay(words) + seconds, 2)
    rest = [word for word in words if not word.startswith("delay=")]
    return " ".join([*rest, f"delay={delay:g}"] if delay else rest)
