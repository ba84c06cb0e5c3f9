"""These annotations need no expert: they are measured on a clip, or taken from a run's records."""

from collections.abc import Iterable, Iterator

from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.model import FLOOR
from ahmss_motions.library.annotations import Annotation, Link, body_part, time_sequence
from ahmss_motions.library.values import Span
from ahmss_motions.library.vocabulary import MEASURE
from ahmss_motions.traits import Traits

DIGITS = 3
LOCOMOTION_OF = {"walk": "walking"}


def of_traits(traits: Traits) -> list[Annotation]:
    chains = [
        [Link("locomotion", traits.locomotion)],
        [Link(MEASURE, "duration", value=round(traits.seconds, DIGITS))],
        [Link(MEASURE, "speed", value=round(traits.speed, DIGITS))],
        [body_part(part) for part in traits.parts],
    ]
    for side, contacts in traits.contacts.items():
        if spans := _within(contacts, traits.seconds):
            chains.append([Link(MEASURE, f"{side}_contact", value=len(spans)), time_sequence(*spans)])
    return [Annotation(tuple(links), computed=True) for links in chains if links]


def of_actions(records: Iterable[ActionRecord], known: list[str], seconds: float) -> Iterator[Annotation]:
    """Yield an annotation for each action that was done and is `known`. Its time leaves out the walk over."""
    for record in records:
        thing = "" if record.object == FLOOR else record.object
        if record.action in known:
            link = Link("action", record.action, thing)
        elif record.action in LOCOMOTION_OF:
            link = Link("locomotion", LOCOMOTION_OF[record.action], thing)
        else:
            continue
        own = [phase for phase in record.phases if not phase.implied]
        if record.status == "done" and own:
            span = min(phase.start for phase in own), max(phase.end for phase in own)
            if spans := _within([span], seconds):
                yield Annotation((link, time_sequence(*spans)), computed=True)


def _within(spans: Iterable[Span], seconds: float) -> list[Span]:
    rounded = ((round(start, DIGITS), round(min(end, seconds), DIGITS)) for start, end in spans)
    return [(start, end) for start, end in rounded if start < min(end, seconds)]
