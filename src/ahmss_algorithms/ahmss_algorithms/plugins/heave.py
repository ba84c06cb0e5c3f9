"""This plug-in lifts a load to the chest with both hands, or sets it down, with the knees and the back."""

from dataclasses import replace
from typing import ClassVar

from ahmss_algorithms.manipulation import burden, drives
from ahmss_algorithms.manipulation.lifting.regripping import regrips_before_walking
from ahmss_algorithms.manipulation.lifting.stances import LoadStance
from ahmss_algorithms.manipulation.lifting.tracks import lift_track
from ahmss_algorithms.manipulation.loads import Load
from ahmss_algorithms.navigation.load_search import Handling, find_load_stance
from ahmss_algorithms.navigation.two_hand_stance import refuse_unless_still
from ahmss_algorithms.postures import rest
from ahmss_core.body.goals import Proposal
from ahmss_core.contracts.algorithm import HumanAlgorithm, predictable
from ahmss_core.contracts.inputs import LiveInputs
from ahmss_core.contracts.planning import PhaseTiming, Requirement, Task
from ahmss_core.contracts.track import MotionTrack
from ahmss_core.file_model import FileModel
from ahmss_core.scene.references import GripName, SurfaceName

STEPPING_SECONDS = 1.6  # the least that a lift takes if a step goes with it


class HeaveSettings(FileModel):
    """Holds the settings of a `heave` phase. The other phases of its action are given the same."""

    grip: GripName
    """Both hands hold this grip, which has `apart`.

    Of alternatives that face one way, earlier ones are preferred. One with the palms up, listed first, has
    the load carried from below.
    """
    on: SurfaceName | None = None
    """This is where the load is set down. Without it, the load is taken up."""
    spot: tuple[float, float] | None = None
    """This is the x and y in the world at which it is set down. By default the surface is packed."""
    regrip: str | None = None
    """This action of the load is done first, if another of the grip's alternatives suits the surface."""
    steps: bool = False
    """If true, the action has a `step_with_load` phase, so the load may be carried from a step away."""

    @property
    def handling(self) -> Handling:
        return Handling(self.grip, self.on, self.spot, bool(self.regrip), self.steps)


class Heave(HumanAlgorithm):
    """Moves a load between its resting place and the chest, from a stance that is solved for it."""

    Settings: ClassVar[type[HeaveSettings]] = HeaveSettings

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._settings = self.Settings.model_validate(task.settings)
        self._footprints = rest.footprints_of(task.body, task.person)

    def require(self) -> Requirement:
        task, stance = self.task, self._stance()
        seconds, is_there = (
            float(drives.contact_times(replace(task, fade="in"))[0]) * stance.slowing,
            stance.is_taken(self._footprints),
        )
        if is_there:  # or else the walk there comes first, and the time does not matter
            seconds = self._seconds(stance, seconds)
        wants_regrip = self._grip_in_use(stance) != stance.grip
        now = wants_regrip and (is_there or self._regrips_before_walking(stance))
        return Requirement(
            ("left hand", "right hand"),
            seconds,
            ground_pose=stance.ground_pose,
            must_be_afoot=True,
            first=self._settings.regrip if now else None,
        )

    def plan(self, timing: PhaseTiming) -> MotionTrack:
        return lift_track(self.task, timing, self._stance_taken(timing))

    @predictable
    def step(self, track: MotionTrack, time: float, inputs: LiveInputs) -> Proposal:
        """Sample the track, without letting the spline carry the gaze past the load."""
        proposal = track.proposal(time)
        gaze = proposal.gaze
        return proposal._replace(gaze=gaze and gaze._replace(weight=min(gaze.weight, 1.0)))

    def _regrips_before_walking(self, stance: LoadStance) -> bool:
        task, old = self.task, stance.site.loads[self._grip_in_use(stance)]
        here = rest.place_over(task.body, self._footprints)
        return regrips_before_walking(task.body, stance.site.room, here, old, stance.load)

    def _seconds(self, stance: LoadStance, usual: float) -> float:
        slowing = burden.slowing(stance.load.burden(self.task.body))
        least = max(STEPPING_SECONDS * stance.steps, stance.least_seconds(stance.lift))
        return max(usual * slowing, least * max(slowing, 1.0))

    def _stance(self) -> LoadStance:
        return find_load_stance(self.task.world, self.task.human, self._settings.handling)

    def _stance_taken(self, timing: PhaseTiming) -> LoadStance:
        """Return the stance for the feet and the grip as they really are, after the walk there."""
        stance = self._stance()
        if not stance.steps:
            refuse_unless_still(timing, stance.ground_pose.place, self._settings.handling.thing)
        return stance.on_footprints(self._footprints, self._grip_in_use(stance))

    def _grip_in_use(self, stance: LoadStance) -> int:
        held = Load.carried_by(self.task.world, self.task.human)
        return [each.grip for each in stance.site.loads].index(held.grip) if held else stance.grip
