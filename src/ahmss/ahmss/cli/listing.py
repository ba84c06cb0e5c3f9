"""This module prints what an object type has, what a scenario's objects afford, and what traits found."""

from collections.abc import Iterable

import typer

import ahmss
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.type_header import TypeParameter
from ahmss_core.formats.objects.findings import findings_in_words
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.objects.things import build_thing
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.yaml_text.rewriting import laid_out
from ahmss_core.runs.engine import Offer
from ahmss_core.scene.model import Scene
from ahmss_main.commands import binding


def print_actions(loaded: Scenario, thing: str | None) -> None:
    offers = ahmss.actions(loaded, thing)
    _print_offers(offers)
    if not offers:
        typer.echo(f"{thing} affords no action.")
    affording = {offer.object for offer in offers}
    if thing is None and (others := [id for id in loaded.world.things if id not in affording]):
        typer.echo(f"\nObjects that afford no action: {', '.join(others)}")


def _print_offers(offers: Iterable[Offer], indent: str = "") -> None:
    for offer in offers:
        typer.echo(f"{indent}{offer.usage}\n{indent}    {offer.help}")
        for name, parameter in offer.parameters.items():
            if parameter.help:
                typer.echo(f"{indent}    {name}: {parameter.help}")


def with_defaults(type_: ObjectType) -> tuple[ObjectFile, list[Offer]] | None:
    """Return a type's file and its actions at the default parameters, or None if one has no default."""
    if any(each.default is None for each in type_.header.parameters.values()):
        return None
    file = type_.work_out({}, type_.written.where).file
    return file, binding.offers(Scene({type_.name: build_thing(type_.name, type_.name, file)}, {}))


def print_type(type_: ObjectType) -> None:
    typer.echo(f"{type_.name}: {type_.header.help}")
    if type_.header.parameters:
        typer.echo("Parameters (lengths are in metres):")
    for name, parameter in type_.header.parameters.items():
        typer.echo(f"    {name}: {_in_words(parameter)}")
    if not (found := with_defaults(type_)):
        typer.echo("For its actions, put it in a scenario and use `ahmss actions`.")
        return
    file, offers = found
    if file.mass:
        typer.echo(f"Mass: {file.mass:.3g} kg")
    if file.state:
        typer.echo(f"States at the start: {', '.join(f'{k}={v:g}' for k, v in file.state.items())}")
    if file.surfaces:
        typer.echo(f"Surfaces: {', '.join(file.surfaces)}")
    if offers:
        typer.echo("Actions:")
    _print_offers(offers, indent="    ")


def _in_words(parameter: TypeParameter) -> str:
    """Return a parameter's default, the values that it may have, and its help."""
    default = parameter.default or "required"
    allowed = [f"[{', '.join(parameter.names)}]"] if parameter.names else [*parameter.choices]
    if parameter.range != TypeParameter().range:
        low, high = parameter.range
        allowed.append(f"from {low:g} to {high:g} {parameter.unit}".strip())
    words = [
        default if isinstance(default, str) else f"[{', '.join(default)}]",
        f"({', '.join(allowed)})" if allowed else "",
        parameter.help,
    ]
    return "  ".join(filter(None, words))


def print_findings(loaded: Scenario, thing: str | None) -> None:
    """Print a few lines for each object; or for one, also the entries as a file would have them."""
    entries = loaded.resolved.get("objects") or {}
    for id, type_ in loaded.editor.layout.types.items():
        if thing in (None, id) and (found := type_.for_parameters_of(entries.get(id) or {}).found):
            typer.echo(f"\nFound from the shapes of {id}:")
            for line in findings_in_words(loaded.world, id, found):
                typer.echo(f"    {line}")
            if thing:
                typer.echo("\nAs a file has it, in the frame of its shapes. What you give there wins:")
                for line in laid_out(found, lambda keys: len(keys) < 2):
                    typer.echo(f"    {line}")
