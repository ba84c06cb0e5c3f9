"""This module builds the form for an object's or a person's entry.

It shows values as the scenario writes them.
"""

from functools import partial
from typing import Any, NamedTuple

from ahmss_core.body.manner import MANNERS
from ahmss_core.complaints import is_random
from ahmss_core.formats.objects.traits import TRAITS
from ahmss_core.formats.scenarios.named_surfaces import support_of, surfaces_of
from ahmss_core.formats.scenarios.own_floors import on_own_floor
from ahmss_core.scene.model import FLOOR
from ahmss_core.scene.support import SUPPORT_KINDS
from ahmss_viz.studio.forms.field_text import read_list, read_numbers, text_of
from ahmss_viz.studio.forms.model import Field, Form
from ahmss_viz.studio.sources.base import EditableSource, RawEntry
from ahmss_viz.studio.sources.placing import is_mounted, keys_of, place_of, with_support
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.walls import point_keys

DECIMALS = 4  # of a value that the scenario leaves to be worked out


class _Key(NamedTuple):
    """This describes how one key of an entry is shown and read."""

    usual: Any
    """This is its value where the entry does not give one."""
    hint: str | None = None
    numbers: int = 1
    """With none, it is a list of words."""
    choices: tuple[str, ...] = ()
    spare: int = 0
    """So many more numbers may follow."""


def entry_form(source: EditableSource, bodies: list[str], id: str) -> Form | None:
    """Return the form for an object or a person, or None for the floor or an unknown id."""
    if id == FLOOR or id not in (*source.layout.things, *source.layout.people):
        return None
    keys, fields = _placing_keys(source, id) | _other_keys(source, bodies, id), {}
    for name, key in keys.items():
        written = source.written(id, *name.split("."))
        value = key.usual if written is None else written
        text = value if key.choices and isinstance(value, str) else text_of(value)
        fields[name] = Field(name.removeprefix("state."), text, key.hint, key.choices, group=id)
    return Form(f"the Edit form of {id}", fields, partial(_apply, source, id, keys))


def _placing_keys(source: EditableSource, id: str) -> dict[str, _Key]:
    if is_mounted(source, id):
        mount = {"offset": "x, y, z in metres", "rpy": "Roll, pitch, yaw in degrees"}
        return {key: _Key((0, 0, 0), hint, 3) for key, hint in mount.items() if source.entry(id)}
    if point_keys(source.type_of(id)):
        return {}
    now = keys_of(place_of(source.layout, id), DECIMALS)
    at = _Key(
        on_own_floor(source.layout, id, now["at"]),
        "x, y in metres, and the floor's height if upstairs",
        2,
        spare=1,
    )
    keys = {"at": at, "heading": _Key(now["heading"], "Degrees")}
    if person := source.layout.people.get(id):
        kinds = tuple(filter(source.layout.scene.things[person.support].lasting_phase, SUPPORT_KINDS))
        keys |= {"posture": _Key(person.support_kind, choices=kinds)} if len(kinds) > 1 else {}
    elif len(levels := surfaces_of(source.layout, source.layout.things[id].parent)) > 1:
        keys["rests_on"] = _Key(support_of(source.layout, id), "The level that it is on", choices=(*levels,))
    return keys


def _other_keys(source: EditableSource, bodies: list[str], id: str) -> dict[str, _Key]:
    values = source.layout.things[id].values if id in source.layout.things else {}
    states = {f"state.{name}": _Key(round(each, DECIMALS), "From 0 to 1") for name, each in values.items()}
    if not isinstance(source, Project):
        return states
    if not (type_ := source.type_of(id)):
        human = source.layout.scene.humans[id]
        return {
            "height": _Key(round(human.body.height, DECIMALS), "Metres"),
            "pace": _Key(round(human.pace, DECIMALS)),
            "manner": _Key(human.manner.name, choices=tuple(MANNERS)),
            "body": _Key("default", choices=tuple(bodies)),
        }
    parameters = {
        name: _Key(
            each.default, each.help or ", ".join(each.names) or None, len(each.names) or 1, (*each.choices,)
        )
        for name, each in type_.header.parameters.items()
    }
    added = {
        "traits": _Key(None, f"Any of: {', '.join(TRAITS)}", numbers=0),
        "mass": _Key(source.layout.scene.things[id].mass, "Kilograms"),
    }
    return parameters | states | added


def _apply(source: EditableSource, id: str, keys: dict[str, _Key], texts: dict[str, str]) -> None:
    changes: RawEntry = {
        name: _read(name.removeprefix("state."), keys[name], text) for name, text in texts.items()
    }
    at = changes.get("at")
    plain = isinstance(at, list) and not any(map(is_random, at))
    source.change(
        id, with_support(source, id, changes, [float(each) for each in at or ()][:2] if plain else None)
    )


def _read(label: str, key: _Key, text: str) -> Any:
    if key.choices:
        return text
    return read_numbers(label, text, key.numbers, spare=key.spare) if key.numbers else read_list(label, text)
