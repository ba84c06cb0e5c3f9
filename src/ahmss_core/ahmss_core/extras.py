"""Names the optional libraries, and says how to get one that is missing."""

import shlex
import sys
from importlib.util import find_spec

from ahmss_core.errors import InputError

# By extra: its module and its package. We name the package, since `ahmss` on an index is not this project.
EXTRAS = {
    "mysql": ("pymysql", "pymysql"),
    "plot": ("matplotlib", "matplotlib"),
    "video": ("imageio_ffmpeg", "imageio-ffmpeg"),
}


def missing(extra: str, purpose: str) -> str:
    """Word the complaint, with a command for the Python that is running."""
    python = shlex.quote(sys.executable)
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f"{purpose} needs the extra '{extra}'. Install it with: {install} {EXTRAS[extra][1]}"


def require(extra: str, purpose: str, where: str = "") -> None:
    """Raise InputError unless an extra is installed."""
    if find_spec(EXTRAS[extra][0]) is None:
        raise InputError(missing(extra, purpose), where)
