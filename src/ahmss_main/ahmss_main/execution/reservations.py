"""Keeps each person's committed route, which later plans must keep clear of."""

from collections.abc import Hashable

from ahmss_core.contracts.planning import Route
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.scene.world import World
from ahmss_main.planning.traffic import obstacle_along


class ReservationTable:
    def __init__(self) -> None:
        self._routes: dict[str, Route] = {}
        self._obstacles: dict[Hashable, DynamicObstacle] = {}

    def reserve(self, human: str, route: Route) -> None:
        self._routes[human] = route

    def release(self, human: str) -> None:
        self._routes.pop(human, None)

    def route_of(self, human: str) -> Route | None:
        return self._routes.get(human)

    def obstacle_of(self, world: World, human: str) -> DynamicObstacle:
        """Return the disc that follows a person's route, and stays at its end."""
        route = self._routes.get(human)
        walks = route and route.end > world.time and len(route.root.times) > 1 and not route.support.is_seated
        key = route if walks else (route, world.people[human], world.time)
        if key not in self._obstacles:
            self._obstacles[key] = obstacle_along(world, human, route)
        return self._obstacles[key]

    def forget_past(self) -> None:
        """Drop the cached discs, so that the next ones leave out what has been walked already."""
        self._obstacles.clear()
