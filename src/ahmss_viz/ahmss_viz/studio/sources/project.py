"""This module holds a scenario that is being edited, with undo and redo."""

from collections.abc import Callable, Generator, Iterator, Sequence
from math import ceil, inf, radians
from typing import Any

from ahmss_core.errors import ActionFailed, InputError
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.objects.model_origin import mounted
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.scenarios.draft_places import shifted_to, with_free_spots_kept, with_rider_moved
from ahmss_core.formats.scenarios.named_surfaces import usual_heading
from ahmss_core.formats.scenarios.scenario import Scenario
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.runs.engine import Engine, Offer
from ahmss_core.scene.world import World
from ahmss_core.spatial import Place, Pose
from ahmss_viz.studio.sources.base import START, EditableSource, Playhead, RawEntry
from ahmss_viz.studio.sources.placing import place_of
from ahmss_viz.studio.sources.run import DraftRun
from ahmss_viz.studio.sources.scripting import script_with_command_at, script_with_next
from ahmss_viz.studio.sources.trials import offline, try_last_command
from ahmss_viz.studio.sources.walls import with_fittings_moved

AHEAD = 120.0  # seconds of frames that are made before anyone has asked for them
SPARE_SECONDS = 1  # after a command, where a `duration` is lengthened for it


class Project(EditableSource):
    """A project runs its scenario afresh after each change, so it shows what `ahmss run` would play."""

    def __init__(
        self, draft: Draft, load: Callable[[Draft], Scenario], start: Callable[[Scenario], Engine]
    ) -> None:
        self._load, self._start = load, start
        self.undone: list[Draft] = []
        self.done: list[Draft] = []
        self._commanded: dict[str, float] = {}  # when each person got a command, since the last other change
        self._show(self._started(draft))

    @property
    def layout(self) -> World:
        return self.frames[0]

    @property
    def complete(self) -> bool:  # type: ignore[override]
        return not self.run.busy

    @property
    def revision(self) -> object:
        return self.draft, self.complete

    def work(self, playhead: float, seconds: float) -> None:
        self.run.work(playhead + AHEAD, seconds)

    def end_from(self, playhead: float) -> float:
        made = self.run.time
        return made if self.complete else max(made, min(playhead, made) + AHEAD)

    def is_far_enough(self, playhead: float) -> bool:
        """Tell whether no more frames are made until the playhead moves on."""
        return self.complete or self.run.time >= playhead + AHEAD

    def offers(self, thing: str, human: str, playhead: Playhead = START) -> list[Offer]:
        time = playhead.time
        if self.is_playing_last_command(human, playhead):
            time = self._end_of_last_command(human)
        world = self.frames[self.index_at(time)]
        return [offline(each.as_in(world, [human]), world) for each in self.run.engine.offers(thing, human)]

    def is_playing_last_command(self, human: str, playhead: Playhead) -> bool:
        """Tell whether a command that a person has just been given still plays, so the next follows it."""
        if not (playhead.playing and playhead.time >= self._commanded.get(human, inf)):
            return False
        end = self._end_of_last_command(human)
        return playhead.time < end and not (end == inf and self.run.is_endless)

    def work_out(self, human: str, command: str, playhead: Playhead, *, mix: bool = False) -> Iterator[float]:
        """Write a command into a script, if playing that shows that it gets done, or raise an AhmssError.

        This often yields the scene time that it has got to, and changes nothing before its end.
        """
        before = self.run
        if human not in self.layout.people:
            raise InputError(f"nobody here is called {human} any more")
        while before.busy and before.time < playhead.time:
            before.work(playhead.time)
            yield before.time
        playhead = playhead._replace(time=min(playhead.time, before.time))
        if self.is_playing_last_command(human, playhead):
            script = script_with_next(before, human, command, mix=mix)
        else:
            script = script_with_command_at(before, human, command, playhead.time, mix=mix)
        try:
            run = yield from self._tried(before.draft.with_steps(human, script), human)
        except ActionFailed:
            if not mix:
                raise
            # What is offered for this moment may not be possible from the start of the line that it joins.
            yield from self.work_out(human, command, playhead)
            return
        if self.run is not before:  # it has been edited meanwhile
            yield from self.work_out(human, command, playhead, mix=mix)
            return
        given = min(playhead.time, *(each.start for each in run.last_command(human)))
        commanded = self._commanded | {human: given}
        self._take(run)
        self._commanded = commanded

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
            self._take(self._started(draft))

    def step_back(self) -> None:
        self._step(self.done, self.undone, "undo")

    def step_forward(self) -> None:
        self._step(self.undone, self.done, "redo")

    def _step(self, source: list[Draft], target: list[Draft], verb: str) -> None:
        if not source:
            raise InputError(f"there is nothing to {verb}")
        run = self._started(source[-1])
        source.pop()
        target.append(self.draft)
        self._show(run)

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

    def _tried(self, draft: Draft, human: str) -> Generator[float, None, DraftRun]:
        """Return a run that has played a person's last command, with a longer `duration` if it needs that."""
        if not (yield from try_last_command(run := self._started(draft), human)):
            yield from try_last_command(run := self._started(draft.with_value(("duration",), None)), human)
            run = self._started(draft.with_value(("duration",), ceil(run.time) + SPARE_SECONDS))
            yield from try_last_command(run, human)
        return run

    def _end_of_last_command(self, human: str) -> float:
        records = self.run.last_command(human)
        return max((inf if each.status == "running" else each.end for each in records), default=inf)

    def _started(self, draft: Draft) -> DraftRun:
        scenario = self._load(draft)
        return DraftRun(draft, scenario, self._start(scenario))

    def _take(self, run: DraftRun) -> None:
        self.done.append(self.draft)
        self.undone.clear()
        self._show(run)

    def _show(self, run: DraftRun) -> None:
        self.run, self.draft, self._editor = run, run.draft, run.scenario.editor
        self.types = self._editor.database
        self._commanded = {}
        super().__init__(run.engine.rate, run.frames, run.engine.records)
