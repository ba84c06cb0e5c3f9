"""This module holds a scenario that is being edited, with undo and redo."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import radians
from time import monotonic
from typing import Any

from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.objects.model_origin import mounted
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.draft_places import shifted_to, with_free_spots_kept, with_rider_moved
from ahmss_core.formats.scenarios.named_surfaces import usual_heading
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.scenarios.steps import endless
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.runs.engine import Engine, Offer
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Pose
from ahmss_viz.studio.sources.base import EditableSource, RawEntry
from ahmss_viz.studio.sources.placing import place_of
from ahmss_viz.studio.sources.walls import with_fittings_moved

AHEAD = 120.0  # seconds of frames that are made before anyone has asked for them
LONGEST_WAIT = 1800.0  # scene seconds within which a new line must have been played


class Project(EditableSource):
    """A project runs its scenario afresh after each change, so it shows what `ahmss run` would play."""

    def __init__(
        self, draft: Draft, load: Callable[[Draft], Scenario], start: Callable[[Scenario], Engine]
    ) -> None:
        self._load, self._start = load, start
        self.undone: list[Draft] = []
        self.done: list[Draft] = []
        self._show(draft, *self._started(draft))

    @property
    def layout(self) -> World:
        return self.frames[0]

    @property
    def revision(self) -> object:
        return self.draft, self.complete

    def work(self, playhead: float, seconds: float) -> None:
        until = monotonic() + seconds
        while self._engine.busy and self.span[1] < playhead + AHEAD and monotonic() < until:
            self._frames.append(self._engine.tick())
        self.complete = not self._engine.busy

    def offers(self, thing: str, human: str) -> list[Offer]:
        return self._engine.offers(thing, human)

    def act(self, human: str, command: str, *, mix: bool) -> float:
        """Add a command to the end of a person's script, if playing the script shows that it gets done."""
        script = self.draft.steps_of(human)
        if not mix:
            script.append(command)
        elif script and isinstance(script[-1], str):
            script[-1] = command = f"{script[-1]} while {command}"
        else:
            raise InputError(f"{human} has no plain last command to mix it into. Run it instead")
        draft = self.draft.with_steps(human, script)
        scenario, engine = self._started(draft)
        if endless(scenario.scripts[human]):
            raise ActionFailed("condition", f"that is never reached: {human}'s script repeats for ever")
        # A new engine gives its first ids to the scripts' outermost steps, in order.
        id = dict(zip(scenario.scripts, accumulate(map(len, scenario.scripts.values())), strict=True))[human]
        goes_on = scenario.duration or any(map(endless, scenario.scripts.values()))
        frames, line = [engine.world], list[ActionRecord]()
        while engine.busy and engine.world.time < LONGEST_WAIT:
            frames.append(engine.tick())
            line = line or [each for each in engine.records if each.command_id == id]
            if goes_on and line and all(each.status != "running" for each in line):
                break
        own = [each for each in engine.records if each.human == human]
        _refuse_unless_done(human, own, line)
        self._take(draft, scenario, engine)
        self._frames[:] = frames
        return min(each.start for each in line)

    def add(self, id: str, entry: RawEntry) -> None:
        self._rearrange(self.draft.with_value(("objects" if "type" in entry else "humans", id), entry))

    def change(self, id: str, changes: RawEntry) -> None:
        draft, world = self.draft, self.layout
        for key, value in changes.items():
            draft = draft.with_value((self._section(id), id, *key.split(".")), value)
        if len(world.with_riders(id)) > 1 and changes.keys() & {"at", "heading", "offset", "rpy"}:
            shift = self._pose_in(draft, id) @ world.pose(id).inverse()
            for rider in sorted(world.with_riders(id) - {id}):
                draft = with_rider_moved(draft, rider, world.pose(rider), shift @ world.pose(rider))
        self._rearrange(with_fittings_moved(self.draft, draft, self._editor.layout, id))

    def remove(self, id: str) -> None:
        if riders := sorted(self.layout.with_riders(id) - {id}):
            raise InputError(f"{id} bears {', '.join(riders)}. Move or delete that first")
        try:
            self._rearrange(self.draft.without_entry(self._section(id), id))
        except InputError as error:
            raise InputError(f"{id} is still needed. Without it: {error.problem}") from None

    def entry(self, id: str) -> RawEntry:
        return self.draft.drawn(self._section(id), id) or {}

    def written(self, id: str, *keys: str) -> Any:
        return self.draft.get(self._section(id), id, *keys)

    def shifted_to(self, id: str, key: str, wanted: float | Sequence[float]) -> Any:
        return shifted_to(self.draft, (self._section(id), id, key), wanted)

    def type_of(self, id: str) -> ObjectType | None:
        return self._editor.layout.types.get(id)

    def edit(self, draft: Draft) -> None:
        """Replace the draft, as one step that can be undone."""
        if draft != self.draft:
            self._take(draft, *self._started(draft))

    def step_back(self) -> None:
        self._step(self.done, self.undone, "undo")

    def step_forward(self) -> None:
        self._step(self.undone, self.done, "redo")

    def _step(self, source: list[Draft], target: list[Draft], verb: str) -> None:
        if not source:
            raise InputError(f"there is nothing to {verb}")
        started = self._started(source[-1])
        target.append(self.draft)
        self._show(source.pop(), *started)

    def _section(self, id: str) -> str:
        return "humans" if id in self.layout.people else "objects"

    def _rearrange(self, draft: Draft) -> None:
        """Replace the draft, keeping the places that were drawn as free spots."""
        self.edit(with_free_spots_kept(self.draft, draft, lambda each: self._load(each).world))

    def _pose_in(self, draft: Draft, id: str) -> Pose:
        """Return where a changed draft puts an object.

        The draft cannot be loaded until the object's riders have moved too.
        """
        document = Document(draft.path, draft.drawn("objects", id) or {}, {(): ""})
        entry, world = document.parse(ObjectEntry), self.layout
        if entry.attached_to:
            state = mounted(document, id, entry, self._editor.layout.files[id], world)
            return world.pose(state.parent, state.parent_part) @ state.pose
        old = place_of(world, id)
        usual = old.heading if draft.is_of_world(id) else usual_heading(world, entry.rests_on)
        heading = usual if entry.heading is None else radians(entry.heading)
        x, y, z, *_ = *(entry.at or old[:2]), world.pose(id).position[2]
        return Place(x, y, heading).pose(z)

    def _started(self, draft: Draft) -> tuple[Scenario, Engine]:
        scenario = self._load(draft)
        return scenario, self._start(scenario)

    def _take(self, draft: Draft, scenario: Scenario, engine: Engine) -> None:
        self.done.append(self.draft)
        self.undone.clear()
        self._show(draft, scenario, engine)

    def _show(self, draft: Draft, scenario: Scenario, engine: Engine) -> None:
        self.draft, self._engine, self._frames = draft, engine, [engine.world]
        self._editor = scenario.editor
        self.types, self.complete = scenario.editor.database, not engine.busy
        super().__init__(engine.rate, self._frames, engine.records)


def _refuse_unless_done(human: str, own: list[ActionRecord], line: list[ActionRecord]) -> None:
    """Raise ActionFailed, saying why, unless every action of the new `line` was done."""
    if line and all(each.status == "done" for each in line):
        return
    for failed in (each for each in reversed(own) if each.status == "failed"):
        earlier = "" if failed in line else "that is never reached, since "
        raise ActionFailed("condition", f"{earlier}{human} cannot {failed.command}: {failed.reason}")
    for cut_short in (each for each in line if each.status == "cancelled"):
        raise ActionFailed("condition", f"that is never finished, since {cut_short.reason}")
    raise ActionFailed("condition", f"that is never reached: {human}'s script does not come to an end")
