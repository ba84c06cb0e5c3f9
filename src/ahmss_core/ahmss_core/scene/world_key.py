"""Lets the phases of one plan share a result, though each is given the world at a time of its own."""

from ahmss_core.scene.world import World


class WorldKey:
    """Stands for a world in a cache. It equals any other that differs only in its time."""

    def __init__(self, world: World) -> None:
        self.world, self._parts = world, (id(world.scene), id(world.people), id(world.things))

    def __hash__(self) -> int:
        return hash(self._parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WorldKey) and self._parts == other._parts
