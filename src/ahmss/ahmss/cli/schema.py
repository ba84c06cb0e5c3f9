"""This module defines the `ahmss schema` command."""

import json
from typing import Annotated

import typer


def schema(
    kind: Annotated[str, typer.Argument(help="scenario, object or human.")],
    scenario: Annotated[
        str | None, typer.Argument(metavar="[SCENARIO]", help="Know this one's own object types too.")
    ] = None,
) -> None:
    """Print the JSON Schema of a kind of file, for an editor."""
    from ahmss import schemas

    typer.echo(json.dumps(schemas.schema(kind, scenario), indent=1))
