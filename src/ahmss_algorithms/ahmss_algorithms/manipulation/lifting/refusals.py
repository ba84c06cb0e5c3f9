"""This module says why both hands cannot handle a load, by trying out what would have to change."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ahmss_algorithms.manipulation.lifting.site import Site
from ahmss_algorithms.manipulation.lifting.stances import stances_at
from ahmss_algorithms.manipulation.placement import FLUSH
from ahmss_core.errors import ActionFailed
from ahmss_core.geometry.obstacles import Obstacles
from ahmss_core.math.arrays import Array
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.world import World
from ahmss_core.spatial import Pose

MOST_SITES, MOST_BLAMED = 12, 2  # that are compared, and things that are taken away one at a time
# These are shares of stature.
IN_THE_WAY = 0.45  # from the load, or from where the person would stand, within which a thing may be
WAIST, SHOULDER = 0.55, 0.82  # heights are tried toward the first, from no higher than the second
# These are metres.
HEIGHT_STEP, WELL_IN = 0.15, 0.05


def refusal(world: World, thing: str, on: str | None, tried: Sequence[tuple[Site, Array]]) -> ActionFailed:
    """Return the failure for some sites that were tried in vain, each with the costs of its grips.

    The load was to be taken up, or set down `on` a surface.
    """
    bearer = MemberRef.parse(on).object if on else world.things[thing].parent
    cases = [_Case(world, thing, bearer, bool(on), *each) for each in tried[:MOST_SITES]]
    case = min(cases, key=lambda each: (round(_standing_off(each.bare()), 1), _standing_off(each.site)))
    return case.for_things_around() or case.for_its_depth() or case.for_its_height() or case.for_its_size()


def _standing_off(site: Site) -> float:
    return -float(np.nan_to_num(site.standing_range[:, 1], nan=-np.inf).max())


class _Case(NamedTuple):
    """Holds the most promising site. Each `for_` method returns a failure if its advice works there."""

    world: World
    thing: str
    bearer: str
    is_put: bool
    site: Site
    costs: Array

    def bare(self, ahead: float = 0.0, up: float = 0.0) -> Site:
        """Return the site with only what bears the load, moved ahead under it, and up with it."""
        site, world = self.site, self.world
        bearers = world.with_carriers(self.bearer) if self.bearer else []
        for id in bearers[-1:]:
            x, y, _ = site.behind(-ahead)
            world = world.with_pose(id, Pose((x - site.place.x, y - site.place.y, up)) @ world.pose(id))
        return replace(site, bottom=site.bottom + up, room=Obstacles.of(world, bearers))

    def for_things_around(self) -> ActionFailed | None:
        site, load, height = self.site, self.site.loads[0], self.site.body.height
        others, (x, z, _) = site.obstacles.without(*self.bare().room.owners), site.grips.at_rest[0]
        outline = site.in_world(load.points() + np.array([x, 0.0, z]))
        person = site.columns(np.array([x + load.low[0] - IN_THE_WAY * height / 2]))
        solids = {id: others.selected(others.owners == id) for id in others.owners.tolist()}
        gaps = {id: max(each.nearest(outline)[1], 0.0) for id, each in solids.items()}
        nearness = {id: min(gaps[id], each.nearest(person)[1]) for id, each in solids.items()}
        near = [id for id in sorted(solids, key=nearness.__getitem__) if nearness[id] < IN_THE_WAY * height]
        for blamed in [*([id] for id in near[:MOST_BLAMED]), *[near] * (len(near) > 1)]:
            if self._works(replace(site, room=site.obstacles.without(*blamed))):
                cause = f"{blamed[0]} is {gaps[blamed[0]]:.2f} m from it. Move {' and '.join(blamed)}"
                return self._failure(cause, blamed[0])
        return None

    def for_its_depth(self) -> ActionFailed | None:
        near, far, _, high = self.bare().lane[:-1].T
        edge = near[(np.abs(high - self.site.bottom) < FLUSH) & (far > 0.0)].min(initial=0.0)
        inset = -edge - self.site.loads[0].size[0] / 2
        if inset < WELL_IN or not self._works(self.bare(ahead=inset)):
            return None
        advice = "Name a spot at the edge" if self.is_put else "Move it to the edge"
        return self._failure(f"that is {inset:.2f} m in from the edge of {self.bearer}. {advice}")

    def for_its_height(self) -> ActionFailed | None:
        bottom, stature = self.site.bottom, self.site.body.height
        step = np.copysign(HEIGHT_STEP, WAIST * stature - bottom)
        for height in (
            np.arange(min(bottom + step, SHOULDER * stature), WAIST * stature, step).round(2).tolist()
        ):
            if self._works(self.bare(up=height - bottom)):
                advice = (
                    f"Have it on a {'lower' if step < 0 else 'higher'} surface, such as one at {height:.2f} m"
                )
                return self._failure(f"that is {bottom:.2f} m up{self._headroom()}. {advice}")
        return None

    def for_its_size(self) -> ActionFailed:
        size = " by ".join(f"{each:.2f}" for each in self.site.loads[0].size)
        if self.bearer and self._works(replace(self.site, room=Obstacles.of(self.world, []))):
            return self._failure(
                f"it is {size} m{self._headroom()}. Use a more open surface than {self.bearer}"
            )
        return self._failure(f"it is {size} m, which is too much for this person's arms. Use a smaller one")

    def _headroom(self) -> str:
        lows = self.bare().lane[:, 2]
        gap = lows[lows > 0.0].min(initial=np.inf) - self.site.bottom - self.site.loads[0].size[2]
        return f", and {self.bearer} leaves {gap:.2f} m above it" if np.isfinite(gap) else ""

    def _works(self, site: Site) -> bool:
        return any(
            each.excess <= 0.0 for each in islice(stances_at(site, self.costs, lowers=False), MOST_BLAMED)
        )

    def _failure(self, cause: str, in_the_way: str = "") -> ActionFailed:
        """Word a failure by how far the search got: to a stance, or not even that."""
        where = f"on {self.bearer}" if self.is_put else "where it is"
        if any(stances_at(self.site, self.costs, lowers=False)):
            return ActionFailed(
                "no_room", f"{self.thing} cannot be got past what is around it {where}: {cause}", in_the_way
            )
        reason = f"there is no place to stand from which both hands can hold {self.thing} {where}: {cause}"
        return ActionFailed("no_room" if self.is_put else "out_of_reach", reason, in_the_way)
