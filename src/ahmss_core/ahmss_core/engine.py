"""What a front end needs from a running world, however it is reached."""

from typing import NamedTuple, Protocol

from ahmss_core.affordance import Parameter
from ahmss_core.recording import ActionRecord
from ahmss_core.world import World

MIN_RATE, MAX_RATE = 1.0, 1000.0


class Offer(NamedTuple):
    """One thing that an object affords."""

    object: str
    action: str
    help: str
    parameters: dict[str, Parameter]
    uses_hand: bool

    @property
    def usage(self) -> str:
        """The command, with what may be left out in brackets."""
        words = [self.action, self.object]
        for name, parameter in self.parameters.items():
            kind = "OBJECT|X,Y" if parameter.kind == "place" else parameter.kind.upper()
            word = f"{name}={kind if parameter.default is None else format(parameter.default, 'g')}"
            words.append(word if parameter.required else f"[{word}]")
        return " ".join([*words, "[hand=left|right]"] if self.uses_hand else words)


class Engine(Protocol):
    @property
    def world(self) -> World:
        """The latest frame."""

    @property
    def records(self) -> list[ActionRecord]:
        """One for each action begun so far. They are updated in place."""

    @property
    def busy(self) -> bool:
        """Whether anyone has anything left to do or to finish."""

    def offers(self, thing: str | None = None) -> list[Offer]:
        """What one object affords, or all of them. Raises InputError for an unknown object."""

    def perform(self, human: str, command: str) -> None:
        """Queue a line for a person, from the next tick on. Raises InputError for a mistake in it."""

    def tick(self) -> World:
        """Advance by one frame."""
