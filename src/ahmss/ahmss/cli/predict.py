"""This module defines the `ahmss predict` commands.

Each imports what it needs itself, so that `ahmss --help` stays quick.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ahmss
from ahmss.cli.motions import Json, Where

if TYPE_CHECKING:
    from ahmss_prediction.track import Track

app = typer.Typer(
    help="Train and evaluate models of where a person's centres of mass will be.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

DEFAULT = "default"
CAPTURE_SUFFIXES = (".bvh", ".amc", ".asf")
PLANTING_NOTE = "Note: importing a clip plants its feet, which looks ahead. Files give fairer figures."
Files = Annotated[list[Path] | None, typer.Argument(metavar="FILE...", help="BVH or AMC files.")]
Query = Annotated[str | None, typer.Option(metavar="TERMS", help="Use the library's clips that match all.")]
Skeleton = Annotated[Path | None, typer.Option(metavar="FILE.asf", help="If not beside the .amc files.")]
Mapping = Annotated[Path | None, typer.Option(metavar="FILE", help="Names the files' joints.")]
Units = Annotated[str | None, typer.Option(help="Of the files, as for `ahmss motions import`.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Plot error against horizon: .png, .svg, .pdf.")
]


@app.command()
def train(
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write.")],
    files: Files = None,
    query: Query = None,
    location: Where = None,
    method: Annotated[str, typer.Option(help="network, or the paper's svr.")] = "network",
    features: Annotated[str | None, typer.Option(help="The paper's A to H, or history.")] = None,
    longest: Annotated[float | None, typer.Option(metavar="S", help="The longest horizon, up to 2.")] = None,
    seed: int = 0,
    skeleton: Skeleton = None,
    mapping: Mapping = None,
    units: Units = None,
) -> None:
    """Train a model on capture files, on clips of the library, or on both."""
    from ahmss import prediction
    from ahmss_export import file_kinds
    from ahmss_export.overwriting import Output, check_outputs

    recipe = prediction.Recipe(method, features, longest, seed)
    if out.suffix.lower() in CAPTURE_SUFFIXES or os.path.isdir(out):  # noqa: PTH112 (it never raises)
        raise ahmss.InputError("--out names the model to write, not a folder or a capture file", str(out))
    check_outputs([Output(out, file_kinds.MODEL)], _given(files, skeleton, mapping))
    with _progress() as progress:
        tracks = _tracks(files, query, location, skeleton, mapping, units, progress)
        model = prediction.train(tracks, recipe, progress)
    prediction.save_model(model, out)
    settings = ", ".join(f"{name} {value:g}" for name, value in model.settings.items())
    typer.echo(f"Trained on {sum(track.seconds for track in tracks):.1f} s of motion: {settings}")
    typer.echo(f"Wrote {out}: {model.method}, features {model.features}, horizons to {model.longest:g} s")


@app.command()
def evaluate(
    model_file: Annotated[str, typer.Argument(metavar="MODEL", help=f"A model file, or '{DEFAULT}'.")],
    files: Files = None,
    query: Query = None,
    location: Where = None,
    horizon: Annotated[float, typer.Option(metavar="S", help="How far ahead to predict.")] = 0.5,
    plot: Plot = None,
    as_json: Json = False,
    skeleton: Skeleton = None,
    mapping: Mapping = None,
    units: Units = None,
) -> None:
    """Give a model's mean errors in metres, beside those of Taylor's series."""
    from ahmss import prediction
    from ahmss.default_model import default_model
    from ahmss_export.overwriting import check_outputs
    from ahmss_prediction.plot import plot_curves, plot_output

    if plot:
        check_outputs([plot_output(plot)], _given(files, skeleton, mapping, Path(model_file)))
    if model_file == DEFAULT and not Path(DEFAULT).is_file():
        model = default_model(lambda text: typer.echo(text, err=True))
    else:
        model = prediction.load_model(model_file)
    model.check_horizon(horizon)
    with _progress() as progress:
        tracks = _tracks(files, query, location, skeleton, mapping, units, progress)
        progress("Predicting", 0.0)
        errors = prediction.errors(model, tracks, horizon)
        if plot:
            plot_curves(prediction.curves(model, tracks), plot)
        progress("Predicting", 1.0)
    groups = {
        group: {name: float(each[:, n].mean()) for name, each in errors.items()}
        for n, group in enumerate(prediction.GROUPS)
    }
    frames = len(errors["model"])
    if as_json:
        typer.echo(
            json.dumps({**groups["body"], "horizon": horizon, "frames": frames, "groups": groups}, indent=2)
        )
    else:
        typer.echo(f"Mean error in metres, {horizon:g} s ahead, over {frames} frames")
        typer.echo(" " * 10 + "".join(f"{name:>9}" for name in errors))
        for group, means in groups.items():
            typer.echo(f"{group:10}" + "".join(f"{mean:9.3f}" for mean in means.values()))
    if query:
        typer.echo(PLANTING_NOTE, err=True)
    if plot:
        typer.echo(f"Wrote {plot}", err=as_json)


def _given(files: list[Path] | None, *others: Path | None) -> list[Path]:
    return [*(files or []), *filter(None, others)]


def _tracks(
    files: list[Path] | None,
    query: str | None,
    location: str | None,
    skeleton: Path | None,
    mapping: Path | None,
    units: str | None,
    progress: Callable[[str, float], None],
) -> list["Track"]:
    """Return the tracks of the given files, and of the library's clips that match the query."""
    from ahmss import prediction
    from ahmss_motions.capture import ImportOptions
    from ahmss_motions.library import Library

    if not files and query is None:
        raise ahmss.InputError("give BVH or AMC files, or choose clips of the library with --query")
    if location is not None and query is None:
        raise ahmss.InputError("--library has no effect without --query")
    if not files and (skeleton or mapping or units):
        raise ahmss.InputError("--skeleton, --mapping and --units have no effect without files")
    options, tracks = ImportOptions(skeleton, units, mapping=mapping), []
    for file in files or []:
        tracks.append(prediction.track_of_file(file, options))
        progress("Reading", len(tracks) / len(files or []))
    if query is not None:
        with Library(location) as library:
            tracks += prediction.tracks_of_query(library, query)
    return tracks


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    """Yield a callback that shows a progress bar on a terminal, and elsewhere a line for each stage."""
    from rich.console import Console
    from rich.progress import Progress

    console, stages = Console(stderr=True), set()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=1.0)

        def show(stage: str, share: float) -> None:
            bar.update(task, description=stage, completed=share)
            if not console.is_terminal and stage not in stages:
                typer.echo(f"{stage}...", err=True)
            stages.add(stage)

        yield show
