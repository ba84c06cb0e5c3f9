"""This module defines the `ahmss motions` commands.

Each imports the library itself, so that `ahmss --help` stays quick.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ahmss
from ahmss.cli import motions_text as text

if TYPE_CHECKING:
    from ahmss_motions.library import Library

app = typer.Typer(
    help="Keep a library of annotated clips: import, describe, search and export them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

LIBRARY_HELP = "A file, or a mysql:// URL. The default is AHMSS_LIBRARY, or else your own library."
Where = Annotated[str | None, typer.Option("--library", metavar="PATH_OR_URL", help=LIBRARY_HELP)]
Clip = Annotated[str, typer.Argument(metavar="NAME", help="A clip's name.")]
Name = Annotated[str | None, typer.Option(help="The clip's name. The default is the file's stem.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Replace a clip of that name, and keep your own annotations of it.")
]


def _open(location: str | None) -> "Library":
    from ahmss_motions.library import Library

    return Library(location)


@app.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="BVH or AMC files.")],
    location: Where = None,
    name: Name = None,
    skeleton: Annotated[
        Path | None, typer.Option(metavar="FILE.asf", help="For .amc files, if it is not beside them.")
    ] = None,
    units: Annotated[
        str | None, typer.Option(help="m, dm, cm, mm, inch, foot, cmu, or metres a unit.")
    ] = None,
    up: Annotated[str | None, typer.Option(help="x, y, z, -x, -y or -z.")] = None,
    rest: Annotated[str | None, typer.Option(help="offsets, first-frame or motion.")] = None,
    mapping: Annotated[Path | None, typer.Option(metavar="FILE", help="Names the file's joints.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="HZ", help="In place of the file's own.")] = None,
    origin: Annotated[str, typer.Option(help="captured, synthesized, key-framed or imported.")] = "imported",
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Retarget capture files and store them. A bad file is reported, and the others go on."""
    from ahmss import motions
    from ahmss_motions.library import LibraryError, clips, names

    if name is not None and len(files) > 1:
        raise ahmss.InputError("--name names one clip, so give it one file")
    clips.check_origin(origin)
    options = motions.ImportOptions(skeleton, units, up, rest, mapping, rate)
    outcomes: list[text.Outcome] = []
    stored: set[str] = set()
    with _open(location) as library:
        for file in files:
            try:
                if (taken := names.usable_name(file.stem)) in stored:  # which --replace would overwrite
                    raise ahmss.InputError(
                        f"an earlier file gave the clip '{taken}'. Use --name for this one"
                    )
                added = motions.import_file(library, file, options, name=name, origin=origin, replace=replace)
            except LibraryError:
                raise
            except ahmss.InputError as error:
                outcomes.append(text.refused(file, error))
            else:
                stored.add(added.entry.name)
                outcomes.append(text.added(file, added, quiet=as_json))
    if as_json:
        text.echo_json(outcomes)
    if len(files) > 1:
        typer.echo(f"Imported {len(stored)} of {len(files)} files into {library}", err=as_json)
    raise typer.Exit(0 if len(stored) == len(files) else 2)


@app.command("list")
def list_clips(location: Where = None, as_json: Json = False) -> None:
    """List the clips."""
    with _open(location) as library:
        text.listing(library.entries(), str(library), as_json)


@app.command()
def show(name: Clip, location: Where = None, as_json: Json = False) -> None:
    """Show a clip and its annotations."""
    with _open(location) as library:
        text.clip(library.entry(name), library.annotations(name), as_json)


@app.command()
def search(
    terms: Annotated[
        list[str],
        typer.Argument(metavar="TERM...", help="A clip's name, or as in: happy iconic speed:1..1.5"),
    ],
    minimum: Annotated[
        float, typer.Option(metavar="PERCENT", help="Of the terms that must match. 100 is an exact match.")
    ] = 0.0,
    location: Where = None,
    as_json: Json = False,
) -> None:
    """Rank the clips by the share of the terms that they match."""
    with _open(location) as library:
        text.matches(library.search(*terms, minimum=minimum), as_json)


@app.command()
def annotate(
    name: Clip,
    terms: Annotated[
        list[str] | None, typer.Argument(metavar="TERM...", help="As in: happy walking:forward double:0.5")
    ] = None,
    start: Annotated[float | None, typer.Option("--from", metavar="S", help="When it starts.")] = None,
    end: Annotated[float | None, typer.Option("--until", metavar="S", help="When it ends.")] = None,
    parts: Annotated[
        list[str] | None, typer.Option(metavar="PART,...", help="head, trunk, left_arm, right_arm or legs.")
    ] = None,
    chain: Annotated[bool, typer.Option("--chain", help="Link the terms into one annotation.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove annotations that start so.")] = False,
    location: Where = None,
) -> None:
    """Describe a clip. --from, --until and --parts are chained to each term."""
    from ahmss_core.body.motion import BODY_PARTS

    terms = terms or []
    named = [part for each in parts or [] for part in each.replace(",", " ").split() or [each]]
    if named:  # in `--parts head legs`, the second part arrives as a term
        named += [term for term in terms if term in BODY_PARTS]
        terms = [term for term in terms if term not in BODY_PARTS]
    with _open(location) as library:
        done = library.annotate(name, *terms, start=start, end=end, parts=named, chain=chain, remove=remove)
    for annotation in done:
        typer.echo(f"{name}: {'removed ' * remove}{annotation}")


@app.command("remove")
def remove_clips(
    names: Annotated[list[str], typer.Argument(metavar="NAME...")], location: Where = None
) -> None:
    """Remove clips and their annotations. If a name is unknown, none is removed."""
    with _open(location) as library:
        library.remove(*names)
    typer.echo(f"Removed {', '.join(dict.fromkeys(names))}")


@app.command()
def export(
    name: Clip,
    out: Annotated[
        list[Path],
        typer.Option(metavar="FILE", help="A .glb, .bvh, .npz, .amass.npz, .png, .webp or .mp4. Repeatable."),
    ],
    rate: Annotated[float | None, typer.Option(metavar="HZ", help="The default is the clip's own.")] = None,
    location: Where = None,
) -> None:
    """Write a clip as one person on a bare floor."""
    from ahmss import motions, outputs

    with _open(location) as library:
        run = motions.as_run(library, name, rate=rate)
    paths = outputs.distinct(out)
    outputs.check_exports(paths, run.scene)
    for path in paths:
        typer.echo(f"Wrote {', '.join(map(str, run.save(path)))}")


@app.command()
def vocabulary(
    add: Annotated[
        list[str] | None, typer.Option(metavar="CATEGORY/SUBCATEGORY", help="A new type. Repeatable.")
    ] = None,
    location: Where = None,
    as_json: Json = False,
) -> None:
    """List the annotation types, or add some."""
    with _open(location) as library:
        if add:
            new = library.extend_vocabulary(*add)
            typer.echo(f"Added {', '.join(new)}" if new else "The vocabulary has that already", err=as_json)
        if as_json or not add:
            text.vocabulary(library.vocabulary(), as_json)


@app.command()
def save(
    scenario: Annotated[str, typer.Argument(help="A scenario file, or a shipped name such as 'room'.")],
    name: Name = None,
    human: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose motion, if there are several.")
    ] = None,
    rate: Annotated[float, typer.Option(metavar="HZ", help="Frames a second.")] = 60.0,
    replace: Replace = False,
    location: Where = None,
) -> None:
    """Run a scenario and store it as a synthesized clip. Exit 1 if an action failed; it is still stored."""
    from ahmss import motions
    from ahmss_motions.library import names

    path, loaded = Path(scenario), ahmss.load(scenario)
    name = names.usable_name(path.stem) if name is None else name
    human = motions.chosen_human(loaded.world.scene.humans, human)
    with _open(location) as library:
        library.check_room(name, replace=replace)  # before the run, not after
        run = ahmss.run(loaded, rate=rate, library=location)
        source = names.printable(path.name)
        text.added(path, motions.save_run(library, run, name, human=human, source=source, replace=replace))
    for record in run.actions:
        if record.status == "failed":
            typer.echo(f"{record.human} could not {record.command}: {record.reason}", err=True)
        elif record.status == "skipped":
            typer.echo(f"{record.human} skipped {record.command}: {record.reason}", err=True)
    raise typer.Exit(0 if run.succeeded else 1)
