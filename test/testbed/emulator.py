"""An x86_64 Python under qemu, for machines that cannot run the ROS wheels themselves."""

import os
import shlex
import tempfile
from pathlib import Path

from testbed.cache import layer, remove
from testbed.errors import BedUnavailable
from testbed.shell import require, run

PYTHON = "usr/bin/python"
HEADERS = "usr/include/python3.11"
GUEST_PACKAGES = ["python3.11", "libpython3.11-dev", "libatomic1", "libstdc++6", "libssl3"]
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def guest_root(host_python: Path) -> Path:
    """Return a small Debian tree for x86_64, whose `PYTHON` is a script that this machine can run."""

    def fill(root: Path) -> None:
        require("apt-get", "dpkg")
        _unpack(root, "bookworm", "amd64", GUEST_PACKAGES)
        # Under bookworm's own qemu 7.2, nodes start but never find each other.
        _unpack(
            root / "qemu", "bookworm-backports", run("dpkg", "--print-architecture").strip(), ["qemu-user"]
        )
        # qemu looks in the tree first, so these would hide the machine's own.
        for name in ("dev", "home", "proc", "root", "run", "sys", "tmp", "var"):
            remove(root / name)
        _make_links_relative(root)
        _write_launcher(root)
        run(host_python, "-m", "compileall", "-q", "-j0", root / "usr/lib/python3.11")

    return layer("emulator", fill)


def _mirror() -> str:
    listing = run("apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)")
    for release, uri in map(str.split, listing.splitlines()):
        if release == "bookworm":
            return uri
    raise BedUnavailable("emulating x86_64 needs Debian 12, and apt has no source for bookworm")


def _unpack(into: Path, suite: str, architecture: str, packages: list[str]) -> None:
    """Extract packages and their dependencies through a private apt state: no root, nothing installed."""
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        (state / "lists/partial").mkdir(parents=True)
        (state / "archives/partial").mkdir(parents=True)
        (state / "status").touch()
        (state / "sources.list").write_text(f"deb [signed-by={KEYRING}] {_mirror()} {suite} main\n")
        settings = {
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "Acquire::Retries": 3,
            "Dir::Cache": state,
            "Dir::Etc::sourcelist": state / "sources.list",
            "Dir::Etc::sourceparts": "-",
            "Dir::State": state,
            "Dir::State::status": state / "status",
        }
        apt = ["apt-get", *(f"--option={name}={value}" for name, value in settings.items())]
        run(*apt, "update", "--error-on=any")
        run(*apt, "install", "--yes", "--download-only", "--no-install-recommends", *packages)
        for archive in state.glob("archives/*.deb"):
            run("dpkg", "--extract", archive, into)


def _make_links_relative(root: Path) -> None:
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        target = link.readlink()
        if target.is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))


def _write_launcher(root: Path) -> None:
    # Python takes the script for its own executable (-0). So it finds its library without PYTHONHOME,
    # and child processes started through sys.executable are emulated too, with no binfmt handler.
    launcher = root / PYTHON
    command = [root / "qemu/usr/bin/qemu-x86_64", "-L", root, "-0", launcher, root / "usr/bin/python3.11"]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    launcher.chmod(0o755)
