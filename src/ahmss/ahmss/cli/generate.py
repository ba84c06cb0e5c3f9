"""This module defines the `ahmss generate` command."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import ahmss

LOGGED_STEPS = 20  # lines of progress where there is no terminal


def generate(
    scenario: Annotated[str, typer.Argument(help="A scenario file, or a shipped name such as 'room'.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The data set to make or to go on with.")],
    count: Annotated[int, typer.Option("--count", "-n", metavar="N", help="How many seeds.")],
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The first seed. By default the scenario's, or 0.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format",
            metavar="EXTENSION",
            help="An export, by default npz, or coco for labelled pictures. Repeatable.",
        ),
    ] = None,
    rate: Annotated[float, typer.Option(metavar="HZ", help="Frames a second.")] = 60.0,
    picture_rate: Annotated[
        float | None, typer.Option(metavar="HZ", help="Pictures a second for coco, by default 1.")
    ] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a value. Repeatable.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Put each run through the quality check.")] = False,
    workers: Annotated[int | None, typer.Option(metavar="N", help="By default one for each core.")] = None,
    library: Annotated[
        str | None, typer.Option(metavar="PATH_OR_URL", help="In place of the scenario's motion library.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the manifest.")] = False,
) -> None:
    """Make seeded variations of a scenario in bulk. The same command resumes. Exit 1 if a run failed."""
    try:
        with _progress(count) as progress:
            manifest = ahmss.generate(
                scenario,
                out,
                count,
                seed=seed,
                overrides=overrides or (),
                formats=formats or ("npz",),
                rate=rate,
                picture_rate=picture_rate,
                check=check,
                workers=workers,
                library=library,
                progress=progress,
            )
    except KeyboardInterrupt:
        typer.echo("Interrupted. The same command goes on from here.", err=True)
        raise typer.Exit(130) from None
    if as_json:
        typer.echo(manifest.model_dump_json(indent=1, exclude_none=True))
    for run in manifest.failures:
        typer.echo(f"seed {run.seed} {run.status}: {'; '.join(run.causes)}", err=True)
    tally = Counter(run.status for run in manifest.runs)
    summary = ", ".join(f"{number} {status}" for status, number in sorted(tally.items()))
    typer.echo(f"Runs in {out}: {summary or 'none'}", err=as_json)
    raise typer.Exit(1 if manifest.failures else 0)


@contextmanager
def _progress(count: int) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that shows a progress bar on a terminal, and prints lines elsewhere."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=count)

        def show(finished: int, failed: int) -> None:
            text = f"{finished} of {count} runs, {failed} failed"
            bar.update(task, completed=finished, description=text)
            if bar.disable and finished % max(count // LOGGED_STEPS, 1) == 0:
                typer.echo(text, err=True)

        yield show
