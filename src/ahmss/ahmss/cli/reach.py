"""This module defines the `ahmss reach` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

import ahmss


def reach(
    scenario: Annotated[str, typer.Argument(help="A scenario file, or a shipped name such as 'room'.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="OBJECT, OBJECT.GRIP or a point X,Y,Z.")],
    human: Annotated[str | None, typer.Option(metavar="ID", help="Who, if there are several.")] = None,
    place: Annotated[
        str | None,
        typer.Option("--from", metavar="X,Y[,HEADING]", help="Stand here, by default facing the target."),
    ] = None,
    hand: Annotated[str | None, typer.Option(metavar="left|right", help="Only this hand.")] = None,
    joints: Annotated[int, typer.Option(metavar="7|9", help="Of the arm. Nine has the collar.")] = 9,
    inches: Annotated[float, typer.Option(help="The table's grid.")] = 2.0,
    out: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A .png or .glb of the envelope. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Say whether a person can reach something without a step, and with which hand. Exit 1 if not."""
    from pydantic import ValidationError

    from ahmss.outputs import distinct
    from ahmss.reach import TableSpec, ask
    from ahmss.reach.drawing import check_paths
    from ahmss_core.complaints import explain

    try:
        table = TableSpec.model_validate({"joints": joints, "inches": inches})
    except ValidationError as error:
        raise ahmss.InputError(explain(error, TableSpec)[0]) from None
    loaded, paths = ahmss.load(scenario), distinct(out or [])
    check_paths(paths, loaded.world.scene, loaded.sources)
    answer = ask(loaded, target, human=human, place=place, hand=hand, table=table)
    typer.echo(json.dumps(answer.as_dict(), indent=2) if as_json else str(answer))
    for path in paths:
        typer.echo(f"Wrote {answer.save(path)}", err=as_json)
    raise typer.Exit(0 if answer.reachable else 1)
