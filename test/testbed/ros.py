"""Where ROS comes from: a sourced install, or else the wheels."""

import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

from testbed import emulator, wheels
from testbed.errors import BedUnavailable
from testbed.shell import require, run, search_path

C_COMPILER = "x86_64-linux-gnu-gcc"
CXX_COMPILER = "x86_64-linux-gnu-g++"
# The caller's settings that would redirect an interpreter or a build.
FOREIGN = ("AMENT_", "CMAKE_", "COLCON_", "MAKE", "PYTHONHOME", "PYTHONPATH", "RMW_", "VIRTUAL_ENV")


@dataclass(frozen=True)
class Ros:
    """A ROS installation: how to run on it, and how to build against it."""

    python: Path
    run_env: dict[str, str]
    build_env: dict[str, str]
    cmake_args: tuple[str, ...] = ()
    missing_packages: tuple[Path, ...] = ()
    emulated: bool = False


def find_ros(pyproject: Path) -> Ros:
    if os.environ.get("ROS_DISTRO") and os.environ.get("AMENT_PREFIX_PATH"):
        return _sourced()
    return _from_wheels(pyproject)


def _sourced() -> Ros:
    require("colcon")
    python = Path(sys.executable)
    run(python, "-c", "import rclpy")
    return Ros(python=python, run_env=dict(os.environ), build_env=dict(os.environ))


def _from_wheels(pyproject: Path) -> Ros:
    if sys.platform != "linux":
        raise BedUnavailable("the ROS wheels need Linux; source a ROS 2 install instead")
    require("cmake", "make", C_COMPILER, CXX_COMPILER)
    host_python = wheels.build_tools() / "bin/python"
    prefix = wheels.ros_prefix(host_python)
    libraries = wheels.libraries(host_python, pyproject)

    emulated = platform.machine() != "x86_64"
    if emulated:
        root = emulator.guest_root(host_python)
        python, headers = root / emulator.PYTHON, root / emulator.HEADERS
    else:
        python, headers = host_python, _headers_of(host_python)

    env = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    env["AMENT_PREFIX_PATH"] = str(prefix)
    return Ros(
        python=python,
        run_env={
            **env,
            "LD_LIBRARY_PATH": search_path(
                prefix / "lib", *sorted(prefix.glob("ros_*.libs")), env.get("LD_LIBRARY_PATH", "")
            ),
            "PYTHONNOUSERSITE": "1",
            "PYTHONPATH": search_path(prefix / wheels.SITE_PACKAGES, prefix, libraries),
        },
        build_env={
            **env,
            "PATH": search_path(host_python.parent, env["PATH"]),
            "PYTHONPATH": str(prefix / "generators"),
        },
        cmake_args=_cmake_args(host_python, headers),
        missing_packages=tuple(Path(__file__).with_name(name) for name in ("hri_msgs", "tf2_msgs")),
        emulated=emulated,
    )


def _headers_of(python: Path) -> Path:
    headers = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('include'))").strip())
    if not (headers / "Python.h").exists():
        raise BedUnavailable(f"{headers} has no Python.h; install python3-dev")
    return headers


def _cmake_args(host_python: Path, headers: Path) -> tuple[str, ...]:
    # An x86_64 machine "cross-compiles" too, so that CMake takes one path on every processor.
    settings = {
        "BUILD_TESTING": "OFF",
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": "x86_64",
        "CMAKE_CROSSCOMPILING_EMULATOR": "/usr/bin/env",
        "CMAKE_C_COMPILER": C_COMPILER,
        "CMAKE_CXX_COMPILER": CXX_COMPILER,
        # Debian's pyconfig.h includes another from beside its folder.
        "CMAKE_C_FLAGS": f"-O1 -idirafter {headers.parent}",
        "Python3_EXECUTABLE": host_python,
        "Python3_INCLUDE_DIR": headers,
    }
    return tuple(f"-D{name}={value}" for name, value in settings.items())
