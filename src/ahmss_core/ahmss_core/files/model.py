"""The base of every model that is read from a user's file."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

FORMAT = 1


class FileModel(BaseModel):
    """Refuses unknown keys, NaN and infinity."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, populate_by_name=True)


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"format {version} is not known to this version, which reads format {FORMAT}")
    return version


Format = Annotated[int, AfterValidator(_known_format)]
