"""What the bed takes from the Python package index: ROS, the product's libraries, and colcon."""

import re
import shutil
import sys
import tomllib
from pathlib import Path

from testbed.cache import layer
from testbed.errors import BedUnavailable
from testbed.shell import run

SITE_PACKAGES = "lib/python3.11/site-packages"
ROS_PINS = Path(__file__).with_name("ros-wheels.txt")
# What rclpy imports, and pytest for tests that run on the bed themselves.
BED_LIBRARIES = ["numpy", "pytest", "pyyaml", "typing-extensions"]
BUILD_TOOLS = ["catkin-pkg", "colcon-common-extensions", "empy<4", "lark", "numpy>=2", "setuptools<80"]
UV = [sys.executable, "-m", "uv", "--no-python-downloads"]


def build_tools() -> Path:
    """Return a venv of this machine's Python 3.11 with colcon and what the rosidl generators import."""
    python = sys.executable if sys.version_info[:2] == (3, 11) else shutil.which("python3.11")
    if python is None:
        raise BedUnavailable("the ROS wheels need Python 3.11, and python3.11 is not on PATH")
    # Not the caller's venv: the cache outlives the clone.
    base = Path(python).resolve()

    def fill(venv: Path) -> None:
        run(*UV, "venv", "--python", base, venv)
        run(*UV, "pip", "install", "--python", venv / "bin/python", "--compile-bytecode", *BUILD_TOOLS)

    return layer("tools", fill, base)


def ros_prefix(python: Path) -> Path:
    """Return an ament prefix with Jazzy. Its folder `generators` holds what builds may import."""

    def fill(prefix: Path) -> None:
        _install_for_x86_64(python, prefix, "--no-deps", "--requirements", ROS_PINS)
        _forget_build_machine(prefix)
        _link_generators(prefix)

    return layer("ros", fill, ROS_PINS.read_text())


def libraries(python: Path, pyproject: Path) -> Path:
    """Return a folder with the product's run-time dependencies."""
    wanted = sorted(tomllib.loads(pyproject.read_text())["project"]["dependencies"])
    return layer(
        "libraries", lambda folder: _install_for_x86_64(python, folder, *BED_LIBRARIES, *wanted), wanted
    )


def _install_for_x86_64(python: Path, target: Path, *arguments: str | Path) -> None:
    options = [
        "--python-platform=x86_64-manylinux_2_28",
        "--compile-bytecode",  # compiling at import is what makes an emulated start slow
        "--link-mode=copy",  # patching a hard link would alter uv's own cache
    ]
    run(*UV, "pip", "install", "--python", python, "--target", target, *options, *arguments)


def _forget_build_machine(prefix: Path) -> None:
    """Drop include folders that CMake would refuse as missing. The generators add the real ones."""
    for export in prefix.glob("share/*/cmake/*.cmake"):
        text, count = re.subn(r'/opt/python/cp311-cp311/[^;"]*;?', "", export.read_text())
        if count:
            export.write_text(text)


def _link_generators(prefix: Path) -> None:
    """Gather the pure-Python packages, which this machine's interpreter can run whatever its processor."""
    generators = prefix / "generators"
    generators.mkdir()
    for folder in (prefix / SITE_PACKAGES, prefix):
        for pattern in ("ament_*", "rosidl_*", "rpyutils"):
            for init in folder.glob(f"{pattern}/__init__.py"):
                link = generators / init.parent.name
                if not link.exists():
                    link.symlink_to(init.parent)
