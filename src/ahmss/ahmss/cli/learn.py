"""This module defines the `ahmss learn` command."""

from pathlib import Path
from typing import Annotated

import typer

from ahmss.cli.motions import Where


def learn(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="A scenario to run, or a take that names a clip.")
    ],
    thing: Annotated[str, typer.Option("--object", metavar="ID", help="What is passed in each of them.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .yaml file of examples to write.")],
    library: Where = None,
) -> None:
    """Make examples of how to pass an object, for the `coordinate` algorithm."""
    from ahmss import learning

    for example in learning.learn(sources, thing, out, library=library):
        typer.echo(f"{example.source}: {len(example.rows.splitlines())} rows, {example.origin}")
    typer.echo(f"Wrote {out}")
