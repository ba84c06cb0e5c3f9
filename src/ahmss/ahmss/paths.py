"""Where the shipped databases and scenarios are."""

import os.path
from pathlib import Path

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.files.document import is_file

CONFIG = Path(__file__).parent / "config"


def find_scenario(name_or_path: str | Path) -> Path:
    """A file that exists comes before a shipped scenario of the same name."""
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if is_file(path):
        return path
    shipped = {each.stem: each.resolve() for each in (CONFIG / "scenarios").glob("*.yaml")}
    if str(name_or_path) not in shipped:
        raise InputError(f"{unknown_name('scenario', name_or_path, shipped)} There is no such file either")
    return shipped[str(name_or_path)]
