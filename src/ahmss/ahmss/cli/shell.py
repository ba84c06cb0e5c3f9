"""This module defines the `ahmss shell` command."""

from typing import Annotated

import typer


def shell(
    scenario: Annotated[
        str | None, typer.Argument(help="A scenario file or a shipped name. Without one, the room is empty.")
    ] = None,
    graph: Annotated[
        str | None, typer.Option(metavar="NAMESPACE", help="Drive a running ROS graph, such as 'ahmss'.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Show the room live in the browser.")] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port for --watch.")] = 8080,
    library: Annotated[
        str | None,
        typer.Option(metavar="PATH_OR_URL", help="The motion library, in place of the scenario's own."),
    ] = None,
) -> None:
    """Place objects and people, and give commands, at a prompt or through a pipe."""
    from ahmss.shell.launch import launch

    raise typer.Exit(launch(scenario, graph=graph, port=port if watch else None, library=library))
