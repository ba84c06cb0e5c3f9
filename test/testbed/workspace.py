"""The colcon build of a clone's packages, kept in the cache."""

import hashlib
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

from testbed import cache
from testbed.errors import BuildFailed
from testbed.ros import Ros
from testbed.shell import run

log = logging.getLogger(__name__)

# Every setup.py reads these.
SHARED_FILES = ("pyproject.toml", "src/ament_setup.py")


@dataclass(frozen=True)
class Package:
    name: str
    folder: Path
    compiled: bool


def build(ros: Ros, repository: Path) -> Path:
    """Build the packages whose files have changed, and return the install folder."""
    workspace = _workspace(ros, repository)
    install, stamps = workspace / "install", workspace / "stamps"
    wanted = _fingerprints(_packages(ros, repository, workspace), repository)
    built = {stamp.name: stamp.read_text() for stamp in stamps.iterdir()}
    outdated = [name for name in wanted if built.get(name) != wanted[name]]
    removed = {folder.name for folder in install.glob("*/")} - wanted.keys()

    # colcon never uninstalls, so a deleted module or message would live on in the old output.
    for name in (*outdated, *removed):
        (stamps / name).unlink(missing_ok=True)
        cache.remove(workspace / "build" / name)
        cache.remove(install / name)
    if outdated:
        log.info("building %s", ", ".join(outdated))
        cmake_args = ("--no-warn-unused-cli", *ros.cmake_args)
        _colcon(
            ros, repository, workspace, "build", "--packages-select", *outdated, "--cmake-args", *cmake_args
        )
    for name in outdated:
        _point_scripts_at(ros.python, install / name / "lib" / name, install / name / "bin")
        (stamps / name).write_text(wanted[name])
    return install


def overlay(ros: Ros, install: Path) -> dict[str, str]:
    """Return the environment of a shell that has sourced the build."""
    setup = install / "local_setup.bash"
    if not setup.exists():
        return ros.run_env
    listing = run("bash", "-c", 'source "$0" >&2 && env -0', setup, env=ros.run_env, error=BuildFailed)
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


def _workspace(ros: Ros, repository: Path) -> Path:
    def fill(folder: Path) -> None:
        (folder / "clone").symlink_to(repository)
        (folder / "stamps").mkdir()

    # CI clones into a new folder every time.
    for clone in list(cache.root().glob("workspace-*/")):
        if not (clone / "clone").exists():
            cache.remove(clone)
    underlay = ros.build_env["AMENT_PREFIX_PATH"]
    return cache.layer("workspace", fill, repository, ros.python, underlay, ros.cmake_args)


def _colcon(ros: Ros, repository: Path, workspace: Path, verb: str, *options: str) -> str:
    sources = (repository, *ros.missing_packages)
    # Without this, packages are installed without byte code, and slow to start under emulation.
    env = {name: value for name, value in ros.build_env.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return run("colcon", verb, "--base-paths", *sources, *options, env=env, cwd=workspace, error=BuildFailed)


def _packages(ros: Ros, repository: Path, workspace: Path) -> list[Package]:
    rows = (line.split("\t") for line in _colcon(ros, repository, workspace, "list").splitlines())
    return [Package(name, workspace / folder, "python" not in kind) for name, folder, kind in rows]


def _fingerprints(packages: list[Package], repository: Path) -> dict[str, str]:
    # Compiled packages include each other's headers, so they are rebuilt together.
    compiled = _contents(*(package.folder for package in packages if package.compiled))
    files = (repository / name for name in SHARED_FILES)
    shared = hashlib.sha256(b"".join(file.read_bytes() for file in files if file.exists())).hexdigest()
    return {
        package.name: compiled if package.compiled else shared + _contents(package.folder)
        for package in packages
    }


def _contents(*folders: Path) -> str:
    contents = hashlib.sha256()
    for top in folders:
        for folder, children, names in os.walk(top, followlinks=True):
            children[:] = sorted(set(children) - {"__pycache__"})
            for file in sorted(Path(folder, name) for name in names):
                if file.is_file():
                    contents.update(bytes(file) + b"\0" + file.read_bytes())
    return contents.hexdigest()


def _point_scripts_at(python: Path, *folders: Path) -> None:
    """Make installed executables start the bed's interpreter, in place of the one that built them."""
    for script in (path for folder in folders for path in folder.glob("*") if path.is_file()):
        shebang = re.match(rb"#!.*python.*", text := script.read_bytes())
        if shebang:
            script.write_bytes(b"#!" + bytes(python) + text[shebang.end() :])
