"""Says what a front end needs from a running world, however it is reached."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from ahmss_core.formats.scenarios.scene_editor import Entry
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene import needs
from ahmss_core.scene.actions import Action
from ahmss_core.scene.affordance import Parameter
from ahmss_core.scene.world import World

MIN_RATE, MAX_RATE = 1.0, 1000.0

FORMS = {"place": "OBJECT|X,Y", "spot": "X,Y", "step": "PERSON.STEP"}  # of arguments, by their kind


class Offer(NamedTuple):
    """Describes one action that an object affords."""

    object: str
    action: str
    help: str
    parameters: dict[str, Parameter]
    uses_hand: bool
    hindrance: str = ""
    """This says why it cannot be done now, or need not be. Only a running engine fills it in."""

    @property
    def usage(self) -> str:
        """Return the command's form, with what may be left out in brackets."""
        words = [self.action, self.object]
        for name, parameter in self.parameters.items():
            kind = "|".join(parameter.choices) or FORMS.get(parameter.kind, parameter.kind.upper())
            word = f"{name}={kind if parameter.default is None else format(parameter.default, 'g')}"
            words.append(word if parameter.required else f"[{word}]")
        return " ".join([*words, "[hand=left|right]"] if self.uses_hand else words)

    def as_in(self, world: World, people: Sequence[str]) -> "Offer":
        """Return it with what hinders it in a world. It is hindered only if it is for all of `people`."""
        cases = world.scene.things[self.object].actions[self.action]
        actions = [Action.with_defaults(world.scene, self.object, name) for name in cases]
        reasons = [needs.hindrance(world, id, each) for id in people for each in actions] or [
            "nobody is here"
        ]
        return self._replace(hindrance=reasons[0] if all(reasons) else "")


IfBusy = Literal["queue", "join", "refuse"]
"""Wait for the person's other commands; or join them if the body allows, and else queue or be refused."""


class Ticket(NamedTuple):
    """Identifies a command that has been accepted."""

    command_id: int
    queued_because: str = ""
    """It is empty if the command has joined the mix, is being planned to, or is the next to start."""


class Engine(Protocol):
    """Runs a world frame by frame, and takes commands and edits between the frames."""

    @property
    def rate(self) -> float:
        """Return the number of frames in a scene second."""

    @property
    def world(self) -> World:
        """Return the latest frame."""

    @property
    def records(self) -> list[ActionRecord]:
        """Return a record of each action begun. They are updated in place, and old ones may be dropped."""

    @property
    def busy(self) -> bool:
        """Tell whether anyone has anything left to do or to finish."""

    def offers(self, thing: str | None = None, human: str | None = None) -> list[Offer]:
        """Return what one object affords, or all of them. Raise InputError for an unknown object."""

    def perform(self, human: str, command: str, *, if_busy: IfBusy = "queue") -> Ticket:
        """Give a person a line. Raises InputError for a mistake in it, and ActionFailed if it is refused."""

    def cancel(self, human: str, command_id: int | None = None) -> list[int]:
        """End one of a person's commands early, or all of them. Return the ids of those that were found."""

    def add_object(self, id: str, entry: Entry) -> None:
        """Add an object, given as in a scenario. Each edit raises InputError for a mistake."""

    def add_human(self, id: str, entry: Entry) -> None: ...

    def move(self, id: str, entry: Entry) -> None: ...

    def remove(self, id: str) -> None: ...

    def reset(self) -> None:
        """Go back to time zero, as the scenario has it."""

    def tick(self) -> World:
        """Advance by one frame."""


@runtime_checkable
class LocalEngine(Protocol):
    """Is an engine that makes its plans itself, unlike one that only reaches a graph."""

    def set_real_time(self, on: bool) -> None:
        """Have ticks go on while plans are made, or wait for each plan."""

    def close(self) -> None:
        """End the processes that it plans in."""
