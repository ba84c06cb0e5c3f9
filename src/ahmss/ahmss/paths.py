"""Where the shipped databases and scenarios are."""

from pathlib import Path

from ahmss_core.errors import InputError, unknown_name

CONFIG = Path(__file__).parent / "config"


def find_scenario(name_or_path: str | Path) -> Path:
    """A file that exists comes before a shipped scenario of the same name."""
    path = Path(name_or_path).expanduser()
    if path.is_file():
        return path
    shipped = {each.stem: each.resolve() for each in (CONFIG / "scenarios").glob("*.yaml")}
    if str(name_or_path) not in shipped:
        raise InputError(
            f"there is no such file, and it is an {unknown_name('scenario', name_or_path, shipped)}"
        )
    return shipped[str(name_or_path)]
