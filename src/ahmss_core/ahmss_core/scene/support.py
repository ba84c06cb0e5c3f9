"""Names the ways in which an object can bear a person. Users' files call them postures.

To add a kind, follow kneeling in config/objects/floor.yaml and config/person.yaml:

1. Give an affordance a phase that claims the legs and takes the body down, with `then: {support: $self,
   posture: NAME}`. Its Route gives a Support of that kind, and the last posture as `rest`, which others keep
   clear of.
2. Put the lasting phase in the object's `postures`. Its algorithm's `route` says what can be reached from
   there. It must also pose someone who is only placed (`contracts.first_posture`).
3. Add an affordance that rises and `provides: [floor.supports]`. Every walk needs that, so people then rise
   by themselves.

To reach from it, add to `low_rest` and `trunk_poses` in `ahmss_algorithms.postures`. `MUST_BEAR` in
`ahmss.quality.contacts` says what must touch the ground, and `ahmss_export.topics.posture` names it for
REP-155.
"""

from typing import Literal, get_args

SupportKind = Literal["standing", "seated", "crouching", "kneeling", "on_all_fours", "lying", "climbing"]
SUPPORT_KINDS: tuple[SupportKind, ...] = get_args(SupportKind)
LOW_KINDS: tuple[SupportKind, ...] = ("crouching", "kneeling", "on_all_fours", "lying")


def in_words(kind: SupportKind) -> str:
    """Return what follows "is" in a message."""
    return "sitting" if kind == "seated" else kind.replace("_", " ")
