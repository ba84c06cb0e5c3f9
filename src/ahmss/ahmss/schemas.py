"""This module makes JSON Schemas for editors, derived from the models that read the files.

The models say what a value is in the end. A file may also have it as a random value, an include or a part
of it, so each is widened here. Sums, ranges and names that refer to others are left to `ahmss.load`.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from ahmss import api
from ahmss.descriptions import DescribingGenerator, notes_on
from ahmss.paths import CONFIG
from ahmss_core.complaints import valid_keys
from ahmss_core.contracts.algorithm import installed_algorithms, load_algorithm
from ahmss_core.errors import ActionFailed, InputError, unknown_name
from ahmss_core.file_model import FORMAT
from ahmss_core.formats.models.human_file import HumanFile
from ahmss_core.formats.models.looks_entry import ColorEntry
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.scenario_file import ScenarioFile
from ahmss_core.formats.objects import traits
from ahmss_core.formats.objects.object_database import ObjectDatabase
from ahmss_core.formats.scenarios import script_file
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.scene.model import FLOOR

Schema = dict[str, Any]
MODELS: dict[str, type[BaseModel]] = {"scenario": ScenarioFile, "object": ObjectFile, "human": HumanFile}
DIALECT = "http://json-schema.org/draft-07/schema#"  # the one that editors know best
# YAML readers disagree on what `no` and `1e-3` are, and ours takes them as the key calls for.
TEXT: Schema = {"type": ["string", "number", "boolean"]}
NUMERAL = {"type": "string", "pattern": r"^[-+]?[0-9_.]+([eE][-+]?[0-9]+)?$"}
SWITCH = {"enum": [0, 1, *(form(word) for word in ("yes", "no", "on", "off") for form in (str, str.title))]}
NULL = {"type": "null"}


def schema(kind: str, scenario: api.Source | None = None) -> Schema:
    """Return the schema of `scenario`, `object` or `human` files.

    It knows the stock types, or those of the given `scenario`.
    """
    if kind not in MODELS:
        raise InputError(unknown_name("kind of file", kind, MODELS))
    if scenario is not None and kind != "scenario":
        raise InputError(f"a scenario has no effect on the schema of {kind} files")
    definitions = _human() if kind == "human" else _object(random=kind == "scenario")
    if kind == "scenario":
        types = api.load(scenario).editor.database if scenario else ObjectDatabase([CONFIG / "objects"])
        definitions |= _scenario(types)
    root: Schema = definitions[MODELS[kind].__name__]
    return root | {
        "$schema": DIALECT,
        "title": f"AHMSS {kind}, format {FORMAT}",
        "required": ["format"],
        "properties": root["properties"] | {"format": {"enum": [FORMAT, str(FORMAT)]}},
        "definitions": definitions | _STAND_INS,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _mapping(properties: Schema, required: Iterable[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _when(key: str, value: str, then: Schema) -> Schema:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then}


_STAND_INS = {
    "Include": _mapping({"include": {"type": "string"}}, ["include"]),
    "Choice": _mapping({"choice": {"type": "array", "minItems": 1}}, ["choice"]),
    "Uniform": _mapping({"uniform": {"type": "array", "minItems": 2, "maxItems": 2}}, ["uniform"]),
}


def _definitions(model: type[BaseModel]) -> Schema:
    made = model.model_json_schema(ref_template="#/definitions/{model}", schema_generator=DescribingGenerator)
    return made.pop("$defs", {}) | {model.__name__: made}


def _object(*, random: bool) -> Schema:
    found = _definitions(ObjectFile)
    found["ObjectFile"]["properties"]["extends"] = {
        "type": "string",
        "description": "This type or file is the start, which the other keys change.",
    }
    found = _Widener(random=random, includes=True, partial=True).all_of(found)
    found["AlgorithmUse"]["allOf"] = [
        _when("algorithm", name, {"properties": {"with": settings}}) for name, settings in _settings()
    ]
    found["ObjectFile"]["properties"]["traits"]["properties"] = dict(_trait_options())
    return found


def _settings() -> Iterator[tuple[str, Schema]]:
    for name in sorted(installed_algorithms()):
        with suppress(ActionFailed):  # one that cannot be loaded fails its own action, and nothing else
            model = load_algorithm(name).Settings
            yield name, notes_on(model) | {"propertyNames": {"enum": [*valid_keys(model), "include"]}}


def _trait_options() -> Iterator[tuple[str, Schema]]:
    for name in traits.TRAITS:
        trait = traits.module_of(name)
        yield name, notes_on(trait.Options) | {"description": trait.__doc__}


def _human() -> Schema:
    found, default = _definitions(HumanFile), Document.read(CONFIG / "humans" / "default.yaml").data
    for key, given in found["HumanFile"]["properties"].items():
        if isinstance(names := default.get(key), dict):
            value = given["additionalProperties"]
            if key == "masses":
                value = _mapping(dict.fromkeys(names["male"], value["additionalProperties"]))
            given |= _mapping(dict.fromkeys(names, value))
    return _Widener(random=False, includes=False, partial=True).all_of(found)


def _scenario(types: ObjectDatabase) -> Schema:
    found, steps = _definitions(ScenarioFile), _ref("Steps")
    found["ScenarioFile"]["properties"]["types"] |= {"additionalProperties": _ref("ObjectFile")}
    found["HumanEntry"]["properties"]["script"] |= {"items": steps}
    found["PathEntry"] = {"anyOf": [found["PathEntry"], found["PathEntry"]["properties"]["through"]]}
    found["LinkEntry"] = {"anyOf": [found["LinkEntry"], {"type": "string"}]}
    words = {"type": "array", "items": {"type": "string"}}
    values = {
        "repeat": {"anyOf": [{"type": "string"}, {"type": "object", "additionalProperties": words}]},
        "steps": steps,
        "choose": {"type": "array", "items": steps},
        "on_fail": {"enum": ["skip", "stop"]},
        "at": {"type": "number", "minimum": 0},
        "mix": {"type": "boolean"},
    }
    kinds = [
        _mapping({key: values.get(key, {"type": "string"}) for key in keys}, [kind])
        for kind, keys in script_file.KEYS.items()
    ]
    found["Steps"] = {"anyOf": [{"type": "string"}, {"type": "array", "items": steps}, *kinds]}
    widen = _Widener(random=True, includes=False, partial=False)
    found = widen.all_of(found)
    entry, names = found["ObjectEntry"], [name for name in types.names if name != FLOOR]
    entry["properties"]["type"]["anyOf"].insert(0, {"enum": names})
    entry["allOf"] = [
        _when(
            "type", name, _mapping(dict.fromkeys(entry["properties"], True) | _parameters(types, name, widen))
        )
        for name in names
    ]
    return found


def _parameters(types: ObjectDatabase, name: str, widen: "_Widener") -> Schema:
    """Return the schema of each key that an object type adds to a scenario's entry."""
    type_ = types.named(name)
    found: Schema = {key: {"type": "string"} for key in type_.file_keys}
    for key, parameter in type_.header.parameters.items():
        number = {"type": "number", "minimum": parameter.range[0], "maximum": parameter.range[1]}
        count = len(parameter.names)
        several = {"type": "array", "items": number, "minItems": count, "maxItems": count}
        found[key] = {"enum": list(parameter.choices)} if parameter.choices else several if count else number
        if parameter.is_color:
            found[key] = {"anyOf": [several, {"type": "string"}]}
        found[key] |= {"description": parameter.help or ", ".join(parameter.names)}
    added = {key: _ref(f"ObjectFile/properties/{key}") for key in type_.entry_keys}
    found = _definitions(ColorEntry)["ColorEntry"]["properties"] | found
    return added | {key: widen.value(each) for key, each in found.items()}


class _Widener:
    """This widens a model's schema to every form in which a file may give a value.

    A `partial` file gives only what differs from another, so it requires no key.
    """

    def __init__(self, *, random: bool, includes: bool, partial: bool) -> None:
        self._stand_ins = [_ref("Choice")] * random + [_ref("Include")] * includes
        self._random, self._partial, self._picks_items = random, partial, includes

    def all_of(self, definitions: Schema) -> Schema:
        return {name: self._one(each) for name, each in definitions.items()}

    def value(self, given: Schema, *, nullable: bool = True) -> Schema:
        notes = {key: given[key] for key in ("description", "default") if given.get(key)}
        forms = [form for each in given.get("anyOf", [given]) if each != NULL for form in self._forms(each)]
        return notes | {"anyOf": [*forms, *self._stand_ins, *[NULL] * nullable]}

    def _forms(self, given: Schema) -> list[Schema]:
        uniform, kind = [_ref("Uniform")] * self._random, given.get("type")
        if "enum" in given:
            return [{"enum": given["enum"]}]
        if kind == "string":
            return [TEXT, *uniform]
        if kind in ("number", "integer"):
            return [self._one(given), NUMERAL, *uniform]
        if kind == "boolean":
            return [{"type": kind}, SWITCH]
        own = self._one(given)
        if kind == "array" and self._picks_items:  # an extension may name the items that it changes
            item: Schema = given.get("items") or next(iter(given.get("prefixItems", ())), {})
            return [own, {"type": "object", "additionalProperties": self.value(item)}]
        return [own]

    def _one(self, given: Schema) -> Schema:
        left_out = {"title", "default", "prefixItems", *["required"] * self._partial}
        made = {key: each for key, each in given.items() if key not in left_out}
        if "anyOf" in given:
            return self.value(given, nullable=False)
        if "properties" in given:
            made["properties"] = {key: self.value(each) for key, each in given["properties"].items()}
        if isinstance(given.get("additionalProperties"), dict):
            made["additionalProperties"] = self.value(given["additionalProperties"])
        if "items" in given:
            made["items"] = self.value(given["items"], nullable=False)
        if "prefixItems" in given:
            made["items"] = [self.value(each, nullable=False) for each in given["prefixItems"]]
        return made
