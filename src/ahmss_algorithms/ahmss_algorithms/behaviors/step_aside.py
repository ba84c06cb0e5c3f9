"""Has someone who stands in another's way step out of it, and come back."""

from ahmss_core.contracts.behavior import Behavior
from ahmss_core.contracts.plans import AgentStatus, Favour
from ahmss_core.geometry.traffic import DynamicObstacle
from ahmss_core.scene import needs
from ahmss_core.scene.world import World


class StepAside(Behavior):
    def make_way(
        self, world: World, agent: AgentStatus, way: DynamicObstacle, *, returning: bool
    ) -> tuple[Favour, ...] | None:
        if agent.is_cornered or not needs.is_afoot(world, agent.id):
            return None
        if agent.is_stepping_aside or not agent.may_yield:
            return ()
        aside = Favour(agent.id, needs.approach_action(world), clear_of=way)
        if not returning or agent.moves_on or agent.is_doing_favour:
            return (aside,)
        back = needs.approach_to(world, agent.obstacle.spots[-1], world.people[agent.id].place.heading)
        return aside, Favour(agent.id, back)
