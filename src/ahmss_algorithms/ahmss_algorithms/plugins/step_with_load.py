"""This plug-in takes one step while a load is heaved: in to set it down, or back with it from an edge."""

from dataclasses import replace

import numpy as np

from ahmss_algorithms.locomotion.algorithm import GaitAlgorithm
from ahmss_algorithms.locomotion.generator import GaitRequest
from ahmss_algorithms.locomotion.step_rows import as_footsteps
from ahmss_algorithms.locomotion.terrain import over_ground
from ahmss_algorithms.manipulation.lifting.keys import PLACE, upright_on_feet
from ahmss_algorithms.manipulation.lifting.motions import MOTION
from ahmss_algorithms.manipulation.loads import load_extent
from ahmss_algorithms.plugins.heave import Heave
from ahmss_algorithms.postures import rest
from ahmss_algorithms.postures.surroundings import Surroundings
from ahmss_core.contracts.planning import Alternatives, PhaseTiming, Requirement, Route
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.math import rotations
from ahmss_core.math.curves import time_grid
from ahmss_core.math.planar import wrapped
from ahmss_core.skeleton import HEADING, POSITION

LEFT = 0  # the foot that steps
SWAY = 0.015  # toward the other foot meanwhile, as a share of stature


class StepWithLoad(Heave, GaitAlgorithm):
    """Has the legs alongside a `heave` phase with the same settings and seconds, and moves the front foot."""

    def require(self) -> Requirement:
        return Requirement(("legs",), super().require().seconds, needless=not self._stance().steps)

    def route(self, alternatives: Alternatives) -> Route:
        body, now, stance, start = self.task.body, self.task.world.time, self._stance(), self._footprints
        times = time_grid(now, now + super().require().seconds)
        ups = stance.progress(len(times))
        lift, landing = times[(MOTION.step_window[0] < ups) & (ups < MOTION.step_window[1])][[0, -1]]
        x, y, yaw = stance.footprints(carrying=not stance.lowers)[LEFT]
        step = LEFT, lift, landing, x, y, start[LEFT, 2] + wrapped(yaw - start[LEFT, 2])
        sway = -SWAY * body.height * np.sin(np.pi * ups) ** 2
        pelvis = stance.site.in_world(rotations.join(stance.lift.at(ups)[:, PLACE], sway, 0.0))
        pelvis[:, 2] = rest.place_over(body, start).heading
        root, steps = over_ground(
            body, self.ground, start, as_footsteps(body, np.array([step])), times, pelvis
        )
        return Route(
            root=root,
            rest=rest.standing(body),
            end=float(times[-1]),
            footsteps=steps,
            extent=load_extent(self.task),
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        """Return the feet of a walk, under an upright body. The `heave` bends that."""
        assert timing.route
        task, root, stance = self.task, timing.route.root, self._stance()
        request = GaitRequest(
            body=task.body,
            style=self.style,
            root=root,
            start=self._footprints,
            footsteps=timing.route.footsteps,
            trunk_poses=np.zeros((len(root.times), 4)),
        )
        around = Surroundings(task.world, task.obstacles.without(self._settings.handling.thing))
        track = self.gait_track(request, around, timing.start, timing.end)
        postures = upright_on_feet(task.body, stance.lift.at(stance.progress(len(root.times))))
        postures[:, 2] -= rest.standing(task.body)[2]
        postures[:, :2] = 0.0
        postures[:, POSITION] += root.positions
        postures[:, HEADING] = root.headings
        return replace(track, channels={**track.channels, "posture": postures})
