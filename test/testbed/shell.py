"""Running the programs that set the bed up."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from testbed.errors import BedError, BedUnavailable


def run(
    *command: str | Path,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    error: type[BedError] = BedUnavailable,
) -> str:
    """Return what the command prints, or raise `error` with the end of its output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, env=env, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    except OSError as cause:
        raise error(f"cannot run {words[0]}: {cause.strerror}") from cause
    if done.returncode:
        raise error(f"{shlex.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-6000:]}")
    return done.stdout


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise BedUnavailable(f"not on PATH: {', '.join(missing)}; .ci/run lists the Debian packages")


def search_path(*folders: str | Path) -> str:
    return os.pathsep.join(str(folder) for folder in folders if folder)
