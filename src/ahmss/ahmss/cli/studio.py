"""This module defines the `ahmss studio` command."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from sys import stdout
from threading import Event
from typing import Annotated

import typer

import ahmss


def studio(
    scenario: Annotated[
        str | None,
        typer.Argument(
            metavar="[SCENARIO]",
            help="A file to edit or to make, or a shipped name such as 'room'. A Gazebo world, a mesh or "
            "a map's YAML file starts a new scenario around it.",
        ),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="If it is taken, the next free one is used.")] = 8080,
    graph: Annotated[
        str | None,
        typer.Option(metavar="NAMESPACE", help="Show and command a running ROS graph, such as 'ahmss'."),
    ] = None,
    library: Annotated[str | None, typer.Option(metavar="PATH_OR_URL", help="The motion library.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
) -> None:
    """Watch, command and edit a scenario in the browser."""
    from ahmss.studio import edit, watch
    from ahmss_core.runs.live import Live

    if graph is None:
        with edit(scenario, port, library=library) as opened:
            _serve(opened.url, browser, opened.unsaved)
        return
    if scenario is not None:
        raise ahmss.InputError("a running graph has its own scenario. Give either SCENARIO or --graph")
    with (
        ahmss.connect(graph) as engine,
        Live(engine) as live,
        watch(live, port, library=library) as url,
    ):
        _serve(url, browser, lambda: False)


def _serve(url: str, browser: bool, unsaved: Callable[[], bool]) -> None:
    """Print the address and wait for Ctrl-C, which must come twice if there are unsaved changes."""
    from ahmss.studio.opening import opened_in_browser

    with suppress(KeyboardInterrupt):
        typer.echo(f"The studio is at {url}\nCtrl-C ends it.")
        with opened_in_browser(url) if browser and stdout.isatty() else nullcontext():
            Event().wait()
    if unsaved():
        with suppress(KeyboardInterrupt):
            typer.echo(
                "\nThere are changes that are not saved. Save them in the page, or press Ctrl-C again."
            )
            Event().wait()
