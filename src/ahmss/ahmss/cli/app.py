"""This module assembles the `ahmss` command, and defines `run`, `actions` and `check`.

The exit status is 0 when done, 1 if an action or the graph failed, and 2 for a mistake in the input.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import ahmss
from ahmss.cli import (
    encounters,
    ergonomics,
    generate,
    learn,
    map,
    motions,
    object_types,
    predict,
    reach,
    render,
    schema,
    shell,
    studio,
)
from ahmss.cli.options import LibraryOption, ObjectsOption, ScenarioArgument, SeedOption, SetOption

app = typer.Typer(
    help="Make human motion from a room and a few lines of what people do in it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.add_typer(motions.app, name="motions")
# So that a point with a minus sign is not taken for an option.
app.command(context_settings={"ignore_unknown_options": True})(reach.reach)
app.command()(encounters.encounters)
app.command()(ergonomics.ergonomics)
app.command()(generate.generate)
app.command()(learn.learn)
app.command()(render.render)
app.command()(studio.studio)
app.command()(shell.shell)
app.command()(schema.schema)
app.command()(object_types.types)
app.command("map")(map.write_map)
app.add_typer(predict.app, name="predict")


@app.command()
def run(
    scenario: ScenarioArgument,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A .glb, .bvh, .npz, .amass.npz, .mcap, .sdf, .html, .png, .webp or .mp4. Repeatable.",
        ),
    ] = None,
    rate: Annotated[
        float | None, typer.Option(metavar="HZ", help="Frames a second.", show_default="60")
    ] = None,
    replay: Annotated[Path | None, typer.Option(metavar="LOG", help="Play a logged live run again.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the action records as JSON.")] = False,
    library: LibraryOption = None,
    seed: SeedOption = None,
    overrides: SetOption = None,
    folders: ObjectsOption = None,
) -> None:
    """Synthesize a scenario."""
    from ahmss.api import export_replay
    from ahmss_main.commands.grammar import with_clauses

    loaded = ahmss.load(scenario, seed, overrides or (), object_folders=folders or (), library=library)
    if replay is None:
        result = ahmss.export(loaded, out or [], rate=60.0 if rate is None else rate)
    elif rate is None:
        result = export_replay(loaded, replay, out or [])
    else:
        raise ahmss.InputError("a replay has the rate of its log. Leave out --rate")
    if as_json:
        typer.echo(json.dumps([asdict(record) for record in result.actions], indent=2))
    line = None
    for record, words in with_clauses(result.actions):
        doing, joins, line = " ".join(words), record.command_id == line, record.command_id
        if not as_json:
            times = f"{record.start:6.2f} to {record.end:6.2f} s"
            typer.echo(f"{times}  {record.status:7}  {record.human}: {'  while ' * joins}{doing}")
        if record.status == "failed":
            typer.echo(f"{record.human} could not {doing}: {record.reason}", err=True)
        elif record.status == "skipped":
            typer.echo(f"{record.human} skipped {doing}: {record.reason}", err=True)
    for file in result.files:
        typer.echo(f"Wrote {file}", err=as_json)
    raise typer.Exit(0 if result.succeeded else 1)


@app.command()
def actions(
    scenario: ScenarioArgument,
    thing: Annotated[str | None, typer.Argument(metavar="[OBJECT]", help="Only this object.")] = None,
    library: LibraryOption = None,
    seed: SeedOption = None,
    overrides: SetOption = None,
    folders: ObjectsOption = None,
) -> None:
    """Check a scenario and its scripts, and list what its objects afford and what their traits found."""
    loaded = ahmss.load(scenario, seed, overrides or (), object_folders=folders or (), library=library)
    from ahmss.cli.listing import print_actions, print_findings

    print_actions(loaded, thing)
    print_findings(loaded, thing)


@app.command()
def check(
    scenario: Annotated[str, typer.Argument(help="A scenario or an object type: a file, or a shipped name.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    height: Annotated[
        list[float] | None, typer.Option(metavar="M", help="For a type: a stature. Repeatable.")
    ] = None,
    action: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="For a type: only this action.")
    ] = None,
    side: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="For a type: only from this side.")
    ] = None,
    on: Annotated[str | None, typer.Option(metavar="PLACE", help="For a type: floor, table or wall.")] = None,
    library: LibraryOption = None,
    seed: SeedOption = None,
    overrides: SetOption = None,
    folders: ObjectsOption = None,
) -> None:
    """Measure the motion of a scenario, or of each action of an object type.

    The check fails, with exit status 1, if a metric exceeds its threshold or an action fails.
    """
    from ahmss.quality import trials

    if trials.is_type(scenario, folders or ()):
        if library or seed is not None or overrides:
            raise ahmss.InputError("--library, --seed and --set are for a scenario, not for an object type")
        made = trials.TypeReport(scenario, [])
        for trial in trials.trials(scenario, height or (), action or (), side or (), on, folders or ()):
            made.trials.append(trial)
            if not as_json:
                typer.echo(trial)
        typer.echo(json.dumps(made.as_dict(), indent=2) if as_json else made.tally)
        raise typer.Exit(0 if made.passed else 1)
    if height or action or side or on:
        raise ahmss.InputError("--height, --action, --side and --on are for an object type")
    report = ahmss.check(
        ahmss.load(scenario, seed, overrides or (), object_folders=folders or (), library=library)
    )
    typer.echo(json.dumps(report.as_dict(), indent=2) if as_json else str(report))
    raise typer.Exit(0 if report.passed else 1)


def main() -> None:
    try:
        app()
    except ahmss.AhmssError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2 if isinstance(error, ahmss.InputError) else 1)
    except MemoryError:
        sys.exit("error: out of memory. A shorter run or a lower --rate needs less")
