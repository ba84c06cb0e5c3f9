"""This module answers an affordance's request: which clip, which stretch of it, and which body parts."""

from collections.abc import Sequence

from sqlalchemy import Connection

from ahmss_core.body.motion import BODY_PARTS, AnnotatedPart, Excerpt, MotionRequest
from ahmss_core.errors import InputError
from ahmss_motions.library import chains, clips, query, search
from ahmss_motions.library.annotations import Annotation, Link, values_in
from ahmss_motions.library.query import LinkFilter
from ahmss_motions.library.vocabulary import MEASURE, Vocabulary

ROUNDING = 0.01  # seconds: an end that was copied from a listing may be this far past the true one


def answer(connection: Connection, request: MotionRequest, library: str) -> Excerpt:
    if not (request.name or request.query):
        raise InputError("give a clip's name or a query")
    vocabulary = Vocabulary(connection)
    conditions = query.parse(vocabulary, request.query) if request.query else []
    clip = clips.find(connection, request.name or _best(connection, conditions, request, library), library)
    held = list(chains.read(connection, clip.id))
    matched = _matched(held, conditions, vocabulary)
    start, end = request.start, request.end
    timed = next((links for links in matched if values_in(links, "time_sequence")), None)
    if timed and start is None and end is None:
        start, end = values_in(timed, "time_sequence")[0][0]
        # Parts that belong to another stretch say nothing of this one.
        matched = [timed, *(links for links in matched if not values_in(links, "time_sequence"))]
    motion = clips.read(connection, clip, *frames_between(clip.entry, start, end))
    return Excerpt(clip.entry.name, motion, _parts(held, matched))


def frames_between(entry: clips.Entry, start: float | None, end: float | None) -> tuple[int, int]:
    """Return the first and last frame of a stretch. Raise InputError for seconds outside the clip."""
    if start is None and end is None:
        return 0, entry.frames - 1
    start, end = start or 0.0, entry.seconds if end is None else end
    if not 0 <= start < min(end, entry.seconds) or end > entry.seconds + max(ROUNDING, 1 / entry.rate):
        raise InputError(
            f"from {start:g} until {end:g} s is no stretch of '{entry.name}', "
            f"which runs from 0 until {entry.seconds:.2f} s"
        )
    first = min(round(start * entry.rate), entry.frames - 2)
    return first, min(max(round(end * entry.rate), first + 1), entry.frames - 1)


def _best(connection: Connection, conditions: list[LinkFilter], request: MotionRequest, library: str) -> str:
    found = search.ranked(connection, conditions, 0.0)
    if found and found[0].percent >= request.minimum:
        return found[0].name
    problem = f"no clip in the library {library} matches '{request.query}'"
    if not found:
        raise InputError(f"{problem}. `ahmss motions import` adds a clip, and `annotate` describes it")
    name, percent, matched = found[0]
    lacks = ", ".join(each.text for each in conditions if each.text not in matched)
    raise InputError(
        f"{problem} to {request.minimum:g}%. The best is '{name}' at {int(percent)}%, which lacks {lacks}"
    )


def _matched(
    held: list[Annotation], conditions: list[LinkFilter], vocabulary: Vocabulary
) -> list[Sequence[Link]]:
    """Return each chain from the link that the query matched: the user's own first, then by terms matched."""
    found = []
    for annotation in held:
        hits = [{each for each in conditions if each.holds(link, vocabulary)} for link in annotation.links]
        for place, link in enumerate(annotation.links):
            # A measure is of the whole clip, and a technical value within a chain only qualifies it.
            if hits[place] and link.category != MEASURE and not (place and link.kind):
                found.append(((annotation.computed, -len(set().union(*hits))), annotation.links[place:]))
                break
    return [links for _, links in sorted(found, key=lambda each: each[0])]


def _parts(held: list[Annotation], matched: list[Sequence[Link]]) -> tuple[AnnotatedPart, ...]:
    of_the_clip = [each for each in held if each.links[0].kind == "body_part"]
    own = [link for each in of_the_clip if not each.computed for link in each.links]
    computed = [link for each in of_the_clip if each.computed for link in each.links]
    # What the user chained to a description of the whole clip holds for it, however it is asked for.
    whole = [each.links for each in held if not (each.computed or values_in(each.links, "time_sequence"))]
    described = [links for links in matched if links[0].kind != "body_part"]
    for links in (*described, own, sum(whole, ()), computed):
        if named := values_in(links, "body_part"):
            return tuple(part for part in BODY_PARTS if part in named)
    return BODY_PARTS
