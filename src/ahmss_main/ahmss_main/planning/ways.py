"""Tries the ways of doing a line in turn, the cheapest first, until one passes validation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ahmss_core.contracts.planning import Route, TriedStance
from ahmss_core.contracts.plans import Blocked, Plan, Prerequisite
from ahmss_core.errors import ActionFailed
from ahmss_core.spatial import Place

MOST_WAYS = 4


class WaySearch:
    """Remembers the stances of the routes that have been tried, so that the next route takes others."""

    def __init__(self) -> None:
        self.tried: tuple[TriedStance, ...] = ()

    def note(self, route: Route) -> Route:
        """Remember where a route has the body at each contact, and return it as it is to be played."""
        is_fallback = bool(self.tried)
        for time_warp in route.time_warps:
            if time_warp.options:
                x, y, heading = route.root.at(np.array([time_warp.contact])).ground_places[0].tolist()
                self.tried += (TriedStance(Place(x, y, heading), time_warp.options),)
        return replace(route, is_fallback=is_fallback)

    def first_sound(
        self, attempt: Callable[[], Plan | Prerequisite | Blocked]
    ) -> Plan | Prerequisite | Blocked:
        """Return the first outcome without a blemish or else the least blemished, or raise the first failure.

        `attempt` plans in a way that has not been `tried`, and has its route noted.
        """
        blemished: list[tuple[float, Plan]] = []
        failures = []
        for _ in range(MOST_WAYS):
            known = len(self.tried)
            try:
                outcome = attempt()
            except ActionFailed as failure:
                failures.append(failure)
                if failure.code == "algorithm":
                    break
            else:
                if not isinstance(outcome, Plan):
                    if blemished:
                        break
                    return outcome
                if not (outcome.validity and outcome.validity.blemish):
                    return outcome
                blemished.append((outcome.validity.blemish, outcome))
            if len(self.tried) == known:  # there was no stance to change
                break
        if not blemished:
            raise failures[0]
        return min(blemished, key=lambda each: each[0])[1]
