"""The main node's parameters. Only the standard library is used, since `ros2 launch` reads this too."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import inf
from typing import Any, Self

from ahmss_core.errors import InputError


def _setting(default: object, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Settings:
    scenario: str = _setting("room", "A scenario file, or a shipped name.")
    rate: float = _setting(60.0, "Frames per scene second.")
    lockstep: bool = _setting(False, "Tick as fast as the nodes answer, and only while anyone is busy.")
    autostart: bool = _setting(True, "If false, time stands at zero until the start service is called.")
    call_timeout: float = _setting(2.0, "Seconds that a node may take over a step, a transition or a frame.")
    plan_timeout: float = _setting(20.0, "Seconds that an algorithm may take over a plan.")
    startup_timeout: float = _setting(30.0, "Seconds to wait for the other nodes before going on anyway.")

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Values may be text, as launch arguments are. Raises InputError."""
        values: dict[str, Any] = {
            each.name: _converted(each.name, each.type, str(given[each.name]))
            for each in fields(cls)
            if each.name in given
        }
        return cls(**values)


def _converted(name: str, kind: object, text: str) -> str | float | bool:
    if kind is bool:
        if text.lower() not in ("true", "false"):
            raise InputError(f"'{name}' should be true or false, not '{text}'")
        return text.lower() == "true"
    if kind is float:
        try:
            if 0.0 < float(text) < inf:
                return float(text)
        except ValueError:
            pass
        raise InputError(f"'{name}' should be a number above zero, not '{text}'")
    return text
