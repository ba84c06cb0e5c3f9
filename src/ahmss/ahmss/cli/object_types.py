"""This module defines the `ahmss types` command."""

from typing import Annotated

import typer

from ahmss.cli.options import ObjectsOption


def types(
    name: Annotated[
        str | None, typer.Argument(metavar="[TYPE]", help="A type's name, or the path of its file.")
    ] = None,
    folders: ObjectsOption = None,
) -> None:
    """List the object types, or show the parameters, states, surfaces and actions of one."""
    from ahmss.cli.listing import print_type
    from ahmss.quality.trials.placement import own_folders, stock

    database = stock(own_folders(name or "", folders or ()))
    if name:
        print_type(database.named(name))
        return
    width = max(map(len, database.names))
    for each in sorted(database.names):
        typer.echo(f"{each:{width}}  {database.named(each).header.help}")
