"""This module picks the moments that tell the story of a run."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from ahmss_core.runs.recording import ActionRecord, Recording
from ahmss_core.scene.world import World

APART = 0.5  # seconds between two pictures of one person, unless each shows its own action
INTO_CHANGE = 0.7  # the share of a change that is over when it is shown


class Moment(NamedTuple):
    """A moment is a frame that is worth a picture, with the action and the phase that it shows."""

    frame: int
    action: ActionRecord | None
    """This is None for a view of the whole scene."""
    phase: str = ""
    interest: float = 1.0


def pick_moments(recording: Recording, most: int) -> list[Moment]:
    """Return the opening scene, each action's best moment, and then those that best fill the gaps."""
    actions = [action for action in recording.actions if action.status != "skipped"]
    offered = [list(_moments_of(recording, action)) for action in actions]
    offered.sort(key=lambda own: -max(moment.interest for moment in own))
    apart, last = APART * recording.rate, len(recording.frames) - 1
    best: list[Moment] = []
    for own in offered:
        # An action that is mixed with a more telling one is shown at some other time.
        best.append(max(own, key=lambda moment: min(_gap(moment, best), 4 * apart) * moment.interest))
    others = [moment for own in offered for moment in own]
    if actions:
        others.append(Moment(last, max(actions, key=lambda action: action.end), interest=2.0))
    else:
        others += [Moment(round(frame), None) for frame in np.linspace(0, last, 4)]
    return _spread(_spread([Moment(0, None)], best, most, apart=0.0), others, most, apart)


def _spread(chosen: list[Moment], offered: list[Moment], most: int, apart: float) -> list[Moment]:
    """Keep taking the moment that is most interesting and furthest from those already taken."""
    while len(chosen) < most and (offered := [each for each in offered if _gap(each, chosen) > apart]):
        worth = [_gap(moment, chosen) * moment.interest for moment in offered]
        chosen = [*chosen, offered[np.argmax(worth)]]
    return chosen


def _gap(moment: Moment, chosen: list[Moment]) -> float:
    """Return the number of frames to the nearest chosen moment of the same person."""
    alike = (other for other in chosen if _who(other) == _who(moment))
    return min((abs(other.frame - moment.frame) for other in alike), default=1e9)


def _who(moment: Moment) -> str:
    return moment.action.human if moment.action else ""


def _moments_of(recording: Recording, action: ActionRecord) -> Iterator[Moment]:
    """Yield an action's candidate moments. Failures, changes of state and grasps are the most interesting."""

    def frame(time: float) -> int:
        return min(round(time * recording.rate), len(recording.frames) - 1)

    if action.status == "failed" or not action.phases:
        yield Moment(frame(action.end), action, interest=9.0)
    for phase in action.phases:
        first, last = frame(phase.start), frame(phase.end)
        middle, seconds = (first + last) // 2, phase.end - phase.start
        before, after = recording.frames[first], recording.frames[min(last + 1, len(recording.frames) - 1)]
        change = _state_change(before, recording.frames[last], action.object)
        takes = after.people[action.human].hand_carrying(action.object)
        if phase.implied:
            yield Moment(middle, action, phase.name, 0.7)
        elif change > 0.2:
            # A quick change, such as a switch, is seen by its result.
            shown = last if seconds < APART else round(first + INTO_CHANGE * (last - first))
            yield Moment(shown, action, phase.name, 2.0 + change + 0.1 / (1.0 + seconds))
        elif takes != before.people[action.human].hand_carrying(action.object):
            yield Moment(last, action, phase.name, 2.0 + 1.0 / (1.0 + seconds))
        else:
            yield Moment(middle, action, phase.name, 1.0 + 0.1 * min(seconds, 3.0))
        if seconds > 4 * APART:
            spread = np.linspace(first, last, 1 + 4 * ceil(seconds / (12 * APART)))[1:-1]
            yield from (Moment(int(each), action, phase.name, 0.5) for each in spread)


def _state_change(before: World, after: World, thing: str) -> float:
    if thing not in before.things:
        return 0.0
    now = after.things[thing].values
    return max((abs(now[name] - value) for name, value in before.things[thing].values.items()), default=0.0)
