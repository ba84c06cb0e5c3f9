"""The trait `openable` opens and shuts an object's doors, drawers and lids.

With one of those, it adds the affordances `open` and `close`, and the grip `handle`. With several, it adds
`open_PART`, `close_PART` and `handle_PART` for each. The space behind each is an enclosure.
"""

from typing import Annotated

from ahmss_core.file_model import FileModel, Name
from ahmss_core.formats.models.field_types import one_or_more
from ahmss_core.formats.objects.traits.subject import Knowledge, Subject

Names = Annotated[tuple[str, ...], one_or_more(str)]


class Options(FileModel):
    parts: Names = ()
    """Only these parts or joints are opened, whatever they look like."""
    handles: Names = ()
    """These shapes, links, frames or grips are the handles of the parts that they are on."""
    state: Name | None = None
    """Nothing is looked for. This state opens from 0 to 1, by the file's own grip `handle`."""
    phase: Name = "swing"
    """With `state`, this names the phase in which the part moves."""


def knowledge(subject: Subject, options: Options) -> Knowledge:
    if options.state is None:
        from ahmss_core.formats.objects.traits.openings import found_openings  # it loads scipy

        return found_openings(subject, options.parts, options.handles)
    if options.parts or options.handles:
        raise subject.error("looks for nothing when it is given `state`, so it takes no `parts` or `handles`")
    return Knowledge(
        {},
        [
            subject.stock(
                "openable",
                open="open",
                close="close",
                state=options.state,
                handle="handle",
                move=options.phase,
            )
        ],
    )
