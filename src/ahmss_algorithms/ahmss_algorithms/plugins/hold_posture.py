"""This plug-in keeps a person as they are, who lies or is on all fours. They only breathe."""

from functools import cached_property

from ahmss_algorithms.contact_motion import tracks
from ahmss_algorithms.contact_motion.bed_moves import lying_in
from ahmss_algorithms.contact_motion.bed_sides import Bed
from ahmss_algorithms.contact_motion.rests import Posture, laid_down
from ahmss_algorithms.contact_motion.surfaces import Surfaces
from ahmss_algorithms.postures import rest
from ahmss_core.body import kinematics
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm, predictable
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import Alternatives, PhaseTiming, Route, Support
from ahmss_core.contracts.track import MotionTrack, hand_channel
from ahmss_core.file_model import FileModel
from ahmss_core.geometry.ground import Ground
from ahmss_core.math.arrays import Array
from ahmss_core.math.curves import smoothstep
from ahmss_core.scene.references import SurfaceName
from ahmss_core.skeleton import SIDES
from ahmss_motions.clip import as_posture

# The chest comes forward by a few millimetres, while the hips and the head stay where they are.
BREATH = as_posture({"spine1": (0, 1.2, 0), "spine3": (0, -2.6, 0), "neck": (0, 1.4, 0)})
FIRST_BREATH_SECONDS = 1.5


class HoldPostureSettings(FileModel):
    """These settings say how someone rests who starts the scenario here."""

    posture: Posture = "back"
    """Someone who starts the scenario here has this posture."""
    mattress: SurfaceName | None = None
    """They lie on their back on this, with the head at its rear."""


class HoldPosture(HumanAlgorithm):
    """This algorithm holds a posture. For any other action that moves the body, the person gets up."""

    Settings = HoldPostureSettings

    @cached_property
    def _posture(self) -> Array:
        task, settings = self.task, HoldPostureSettings.model_validate(self.task.settings)
        if task.person.posed:
            return task.person.posture
        if settings.mattress:
            return lying_in(Bed(task.world, task.human, settings.mattress))
        return laid_down(task.body, settings.posture, task.person.place, Surfaces(Ground.of(task.world)))

    def route(self, alternatives: Alternatives) -> Route:
        support = Support(self.task.person.support_kind, self.task.person.support, ("pelvis", "spine3"))
        return tracks.route_along(self.task, self._posture[None], 0.0, support, alternatives)

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        body, postures = self.task.body, self._posture[None]
        joints = kinematics.forward(body, postures, fingers=False)
        channels = {"posture": postures, "legs": tracks.legs_channel(body, postures)}
        for side in (each for each in SIDES if each not in self.task.person.holds):
            channels |= hand_channel(side, joints.pose(f"{side}_wrist"), firmness=0.0)
        # A chest that faces down rises by going back.
        faces_up = joints.point("spine3", (1.0, 0.0, 0.0))[0, 2] - joints.point("spine3")[0, 2] > -0.5
        return MotionTrack(
            timing.start, timing.end, channels=channels, constants={"breath": BREATH if faces_up else -BREATH}
        )

    @predictable
    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        depth = (
            (1.0 + rest.breath(self.task.human, time))
            / 2
            * smoothstep((time - track.start) / FIRST_BREATH_SECONDS)
        )
        still = track.proposal(time)
        return still._replace(posture=still.posture + depth * track.constants["breath"])
