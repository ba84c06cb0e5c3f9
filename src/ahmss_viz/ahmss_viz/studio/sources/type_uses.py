"""This module finds an action of a run that shows a change to an object's type."""

import re
from collections.abc import Collection

from ahmss_core.complaints import Keys
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.references import in_affordance
from ahmss_viz.captions import under_way
from ahmss_viz.studio.sources.run import DraftRun

FRAMES_APART = 5  # at which it is seen what people are working on


def first_use(run: DraftRun, ids: Collection[str], member: Keys) -> ActionRecord | None:
    """Return the first action that is a member of some objects, or names it, as a reach does a grip."""
    things = run.frames[0].scene.things
    for record in (each for each in run.engine.records if _involves(each, ids)):
        cases = things[record.object].actions.get(record.action, {}) if record.object in things else {}
        if member[0] == "affordances":
            names = set(cases) if record.object in ids else set()
        else:
            names = {reference.member for each in cases.values() for reference in in_affordance(each)}
        if member[-1] and member[-1] in names:
            return record
    return None


def first_involvement(run: DraftRun, ids: Collection[str]) -> ActionRecord | None:
    """Return the first action that names one of some objects, or else works one unasked, as a walk a door."""
    if named := next((each for each in run.engine.records if _involves(each, ids)), None):
        return named
    for world in run.frames[::FRAMES_APART]:
        for human, person in world.people.items():
            if any(each.object in ids for each in person.activities):
                return next(iter(under_way(run.records_of(human), world.time)), None)
    return None


def _involves(record: ActionRecord, ids: Collection[str]) -> bool:
    words = record.object, *re.split(r"[\s=.]", record.command)
    return record.status != "skipped" and any(each in ids for each in words)
