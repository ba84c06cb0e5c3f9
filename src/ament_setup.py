"""What the packages' setup.py files share. The version and entry points come from pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from setuptools import find_packages

SOURCE = Path(__file__).resolve().parent
PROJECT = tomllib.loads((SOURCE.parent / "pyproject.toml").read_text())["project"]


def arguments(
    name: str, *, share: tuple[str, ...] = (), nodes: dict[str, str] | None = None
) -> dict[str, Any]:
    """For `setup`. `share` names folders to install under share/NAME, and `nodes` executables."""
    folder = SOURCE / name
    data_files = [
        ("share/ament_index/resource_index/packages", [f"resource/{name}"]),
        (f"share/{name}", ["package.xml"]),
    ]
    for top in share:
        data_files += [(f"share/{name}/{file.parent}", [str(file)]) for file in _data(folder, top)]
    return {
        "name": name,
        "version": PROJECT["version"],
        "description": ElementTree.parse(folder / "package.xml").findtext("description"),
        "license": PROJECT["license"],
        "packages": find_packages(str(folder)),
        "package_data": {name: [str(file) for file in _package_data(folder / name)]},
        "data_files": data_files,
        "entry_points": _entry_points(name, nodes or {}),
        "zip_safe": False,
    }


def _data(folder: Path, top: str) -> list[Path]:
    """The files in `top`, which may be a link, relative to `folder`."""
    files = (path for path in (folder / top).rglob("*") if path.is_file())
    return sorted(file.relative_to(folder) for file in files if "__pycache__" not in file.parts)


def _package_data(package: Path) -> list[Path]:
    links = [path.name for path in package.iterdir() if path.is_symlink()]
    return sorted({file for top in (".", *links) for file in _data(package, top) if file.suffix != ".py"})


def _entry_points(package: str, nodes: dict[str, str]) -> dict[str, list[str]]:
    """Those of the project that lead into this package."""
    groups = PROJECT["entry-points"] | {"console_scripts": PROJECT["scripts"] | nodes}
    own = {
        group: [f"{name} = {target}" for name, target in points.items() if target.split(".")[0] == package]
        for group, points in groups.items()
    }
    return {group: points for group, points in own.items() if points}
