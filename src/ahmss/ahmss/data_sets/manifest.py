"""This module reads and writes the files that describe a data set.

Each run's own result file is the truth, and the manifest gathers those.

`manifest.json` is a `Manifest` and `result.json` is a `ResultFile`, as JSON without the fields that are None.
A recipe does not cover installed algorithms, a library that the scenario does not name, files that a URDF or
a mesh names, or the OpenGL that draws.
"""

import os
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AllowInfNan, ValidationError

from ahmss_core.errors import InputError
from ahmss_core.file_model import FORMAT, FileModel, Format
from ahmss_export.atomic import replacing

MANIFEST, RUNS, RESULT, PICTURES = "manifest.json", "runs", "result.json", "pictures"
PICTURE_FORMAT = "coco"
Status = Literal["done", "failed", "invalid", "crashed"]


class DataSetRecipe(FileModel):
    """A recipe is all that shapes a run but its seed. It has no paths, so it is the same on every machine."""

    scenario: str
    """This is a digest of the scenario's content, and of the files that it names."""
    overrides: tuple[str, ...]
    rate: Annotated[float, AllowInfNan()]  # the engine words that refusal
    formats: tuple[str, ...]
    check: bool
    ahmss_version: str
    picture_rate: float | None = None
    """A recipe has this only if it has pictures."""
    varies_looks: bool = False
    """If true, looks are varied where the scenario does not say. Older data sets lack this."""

    @property
    def exports(self) -> list[str]:
        """Return the formats that are extensions of files."""
        return [each for each in self.formats if each != PICTURE_FORMAT]


class StoredFile(FileModel):
    """This gives the size and the digest of one file of a run."""

    bytes: int
    sha256: str


class StoredPictures(FileModel):
    """This sums up a run's colour, depth and mask files, which are too many to list."""

    cameras: tuple[str, ...]
    frames: int
    bytes: int

    def bytes_in(self, folder: Path) -> int:
        """Return the size of those of the files that are in a run's folder."""
        from ahmss.labels.folder import LAYERS, picture_name

        names = (picture_name(*each) for each in product(self.cameras, LAYERS, range(self.frames)))
        return sum(path.stat().st_size for name in names if (path := folder / PICTURES / name).is_file())


class RunOutcome(FileModel):
    """An outcome says how one seed's run ended, and which files it left."""

    seed: int
    folder: str
    """This path is relative to the data set's folder."""
    status: Status
    causes: tuple[str, ...] = ()
    seconds: float = 0.0
    files: dict[str, StoredFile] = {}  # noqa: RUF012 (pydantic copies it)
    pictures: StoredPictures | None = None

    def is_whole_in(self, folder: Path) -> bool:
        """Return whether a run's folder has all of its files, at their sizes."""
        return all(
            (file := folder / name).is_file() and file.stat().st_size == each.bytes
            for name, each in self.files.items()
        ) and (not self.pictures or self.pictures.bytes_in(folder) == self.pictures.bytes)


class ResultFile(FileModel):
    """This is the content of a run's `result.json`."""

    format: Format
    recipe: DataSetRecipe
    run: RunOutcome


class Manifest(FileModel):
    """A manifest lists a data set's recipe, and the outcome of each run in order of seed."""

    format: Format
    recipe: DataSetRecipe
    runs: tuple[RunOutcome, ...]

    @property
    def failures(self) -> list[RunOutcome]:
        return [run for run in self.runs if run.status != "done"]


def folder_of(seed: int) -> str:
    return f"{RUNS}/{seed:06}"


def write_result(folder: Path, recipe: DataSetRecipe, run: RunOutcome) -> None:
    """Write a run's result file. It is written last, so a run that has one is whole."""
    _write(folder / run.folder / RESULT, ResultFile(format=FORMAT, recipe=recipe, run=run))


def write_manifest(folder: Path, recipe: DataSetRecipe, runs: dict[int, RunOutcome]) -> Manifest:
    manifest = Manifest(format=FORMAT, recipe=recipe, runs=tuple(runs[seed] for seed in sorted(runs)))
    _write(folder / MANIFEST, manifest)
    return manifest


def varies_looks(folder: Path) -> bool:
    """Return what the data set in a folder has for that, so that it goes on alike. A new one has True."""
    for model, pattern in ((Manifest, MANIFEST), (ResultFile, f"{RUNS}/*/{RESULT}")):
        with suppress(OSError, ValidationError):
            for path in folder.glob(pattern):
                return model.model_validate_json(path.read_bytes()).recipe.varies_looks
    return True


def whole_runs(folder: Path, recipe: DataSetRecipe) -> dict[int, RunOutcome]:
    """Return the finished runs by seed.

    Raise InputError if the folder holds anything but runs of this recipe.
    """
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir may raise)
        raise InputError("is not a folder", str(folder))
    try:
        return _whole_runs(folder, recipe)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None


def _whole_runs(folder: Path, recipe: DataSetRecipe) -> dict[int, RunOutcome]:
    manifest, runs = folder / MANIFEST, {}
    if manifest.exists():
        try:
            _refuse_other(Manifest.model_validate_json(manifest.read_bytes()).recipe, recipe, manifest)
        except ValidationError:
            problem = f"is not a manifest of format {FORMAT}. If it is damaged, delete it: it is made again"
            raise InputError(problem, str(manifest)) from None
    for path in sorted(folder.glob(f"{RUNS}/*/{RESULT}")):
        try:
            result = ResultFile.model_validate_json(path.read_bytes())
        except ValidationError:
            continue  # cut short by a copy or a power failure, so it is run again
        _refuse_other(result.recipe, recipe, path)
        run = result.run
        if path.parent == folder / folder_of(run.seed) and run.is_whole_in(path.parent):
            runs[run.seed] = run
    if not (runs or manifest.exists()) and any(folder.glob("[!.]*")):
        raise InputError("is not empty, and is no data set. Name a new folder", str(folder))
    return runs


def _refuse_other(stored: DataSetRecipe, wanted: DataSetRecipe, path: Path) -> None:
    differences = [
        "another scenario, or other files that it names"
        if key == "scenario"
        else f"{key} {value}, not {getattr(wanted, key)}"
        for key, value in stored
        if value != getattr(wanted, key) and None not in (value, getattr(wanted, key))  # `formats` says that
    ]
    if differences:
        raise InputError(f"was made with {'; '.join(differences)}. Use the same, or a new folder", str(path))


def _write(path: Path, content: FileModel) -> None:
    with replacing(path) as draft:
        draft.write_text(content.model_dump_json(indent=1, exclude_none=True) + "\n", encoding="utf-8")
