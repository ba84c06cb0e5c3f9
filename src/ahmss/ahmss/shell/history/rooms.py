"""This module writes a session's edits into the scenario that it began from."""

from math import dist
from pathlib import Path
from typing import Any

from ahmss import api
from ahmss.shell.history.journal import Edit
from ahmss_core.errors import InputError
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.draft_places import (
    TOLERANCE,
    is_turned,
    with_free_spots_kept,
    with_rider_moved,
)
from ahmss_core.formats.scenarios.layout import PLACING_KEYS
from ahmss_core.formats.scenarios.scene_editor import PERSON_KEYS
from ahmss_core.scene.member_ref import MemberRef


def with_edits(origin: Draft, edits: list[Edit], notes: list[str]) -> Draft:
    """Return the scenario with the edits in it. What a scenario cannot say is added to `notes`."""
    draft = origin
    for edit in edits:
        keys = (edit.section, edit.id)
        if edit.used and draft.get(*keys) is not None:
            notes.append(f"`{edit.kind} {edit.id}` is left out: it came after actions with {edit.id}")
        elif edit.kind == "add":
            draft = draft.with_value(keys, _as_in_a_file(draft, edit.entry))
        elif edit.kind == "remove":
            draft = draft.without_entry(*keys)
        else:
            draft = _moved(draft, edit, notes)
    return with_free_spots_kept(origin, draft, lambda each: api.load(each).world) if edits else draft


def _as_in_a_file(draft: Draft, entry: dict[str, Any]) -> dict[str, Any]:
    """Return an entry as a scenario file needs it, with no script and with its type's file name.

    An edit names the scenario's own types without their files.
    """
    types = (each.get("type") for each in (draft.drawn("objects") or {}).values())
    files = {Path(each).stem: each for each in types if isinstance(each, str)}
    return {
        key: files.get(value, value) if key == "type" else value
        for key, value in entry.items()
        if key != "script"
    }


def _moved(draft: Draft, edit: Edit, notes: list[str]) -> Draft:
    """Return the draft with an object or a person moved, along with all that rides on it."""
    entry, placing = (edit.section, edit.id), PERSON_KEYS if edit.section == "humans" else PLACING_KEYS
    for name, value in (edit.entry.get("state") or {}).items():
        draft = draft.with_value((*entry, "state", name), value)
    if not (place := [key for key in edit.entry if key != "state"]):
        return draft
    before, after = edit.poses[edit.id]
    # While it stands on the same thing, what has not changed stays as it is written.
    stays = {
        "at": dist(before.position, after.position) < 10 * TOLERANCE,
        "heading": not is_turned(before, after),
    }
    stays["rests_on"] = stays["at"] and "rests_on" in edit.entry
    others = [key for key in placing if key not in ("at", "heading")]
    if any(_owner(draft.drawn(*entry, key)) != _owner(edit.entry.get(key)) for key in others):
        stays = {}
    # The new keys go in first, so that the entry is never empty.
    for key in (*place, *(key for key in placing if key not in edit.entry)):
        if not stays.get(key):
            draft = draft.with_value((*entry, key), edit.entry.get(key))
    for rider in (each for each in edit.poses if each != edit.id):
        try:
            draft = with_rider_moved(draft, rider, *edit.poses[rider])
        except InputError:
            notes.append(f"the random place of {rider} is saved as it was drawn, since {edit.id} was turned")
            fixed = draft.with_value(("objects", rider, "at"), draft.drawn("objects", rider, "at"))
            draft = with_rider_moved(fixed, rider, *edit.poses[rider])
    return draft


def _owner(name: Any) -> str:
    """Return the object of a reference, such as `shelf` of `shelf.upper`."""
    return MemberRef.parse(str(name)).object
