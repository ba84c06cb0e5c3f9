"""The trait `food` lets a thing be eaten: in bites from the hand, or from a dish with cutlery.

The nearest end goes to the lips, or the file's frame `bite`. Only shapes on a stretch part of the state
get smaller.
"""

import numpy as np

from ahmss_core.file_model import FileModel, Name
from ahmss_core.formats.objects.traits import portable
from ahmss_core.formats.objects.traits.subject import Knowledge, Subject

BITE = "bite"
HAND_WIDTH = 0.1  # metres; what is taller stands out of a fist
# Degrees that turn it to the lips: the top of what is tall, and otherwise the side away from the palm.
TALL = {"tilt": "48", "turn": "68", "dip": "-20", "roll": "0"}
BY_ITS_SIDE = {"tilt": "10", "turn": "72", "dip": "-60", "roll": "0"}
FROM_ABOVE = {"tilt": "0", "turn": "72", "dip": "-65", "roll": "75"}
AT_ITS_FRAME = {"bitten": f"$self.{BITE}", "nearest": "no"}
AT_ITS_END = {"bitten": "$self", "nearest": "yes"}


class Options(FileModel):
    state: Name = "food"
    """This state is 1 while it is whole or full, and 0 once it is eaten."""
    served_at: Name | None = None
    """It is a dish, and cutlery takes the food from this frame of the file's own."""


def knowledge(subject: Subject, options: Options) -> Knowledge:
    found = subject.lacking(state={options.state: 1})
    if options.served_at:
        return Knowledge(found, [subject.stock("dish", state=options.state, frame=options.served_at)])
    if "portable" not in subject.file.traits:
        raise subject.error("is for something that is carried. Write `traits: [portable, food]`")
    carrying = portable.Options.model_validate(subject.file.traits["portable"] or {})
    if portable.takes_two_hands(subject, carrying):
        advice = "Write `portable: {hands: 1}` or, for a dish, `food: {served_at: FRAME}`"
        raise subject.error(f"is for what one hand holds. {advice}")
    is_by_its_side = all(each.axis and each.axis[2] for each in portable.grips_of(subject, carrying))
    is_tall = np.ptp(subject.bounds()[:, 2]) > HAND_WIDTH
    angles = FROM_ABOVE if not is_by_its_side else TALL if is_tall else BY_ITS_SIDE
    blanks = angles | (AT_ITS_FRAME if BITE in subject.file.frames else AT_ITS_END)
    return Knowledge(found, [subject.stock("food", state=options.state, **blanks)])
