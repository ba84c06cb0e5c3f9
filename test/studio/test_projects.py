from dataclasses import replace
from functools import partial
from itertools import count
from math import dist
from unittest.mock import MagicMock

import numpy as np
import pytest
from commands import act
from scenes import write

import ahmss
from ahmss import studio
from ahmss.studio.overlays import OVERLAYS
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.runs.live import Live
from ahmss_core.runs.recording import Recording
from ahmss_core.spatial import Place
from ahmss_viz.studio.picking import Hit, pick
from ahmss_viz.studio.player import Player
from ahmss_viz.studio.sources import puppet
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.new_entries import new_entry
from ahmss_viz.studio.sources.placing import dragged
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.saving import ProjectSaver
from ahmss_viz.studio.sources.type_changes import change_type
from ahmss_viz.studio.timeline import timeline
from ahmss_viz.studio.tools import PersonFrame
from ahmss_viz.studio.ui_context import UIContext, paragraph

DESK = """
    format: 1
    humans:
      ann:
        at: [-1, 0]
    objects:
      table: {type: table, at: [1, 0]}  # oak
      cup: {type: cup, rests_on: table, at: [0.7, -0.1]}
      wall: {type: wall, from: [3, -2], to: [3, 2]}
"""


@pytest.fixture
def project(tmp_path):
    draft = Draft.read(write(tmp_path / "desk.yaml", DESK))
    return Project(draft, ahmss.load, partial(ahmss.start, rate=15))


def test_what_is_shown_is_what_the_saved_file_plays(project):
    act(project, "ann", "walk to=0,2")
    assert act(project, "ann", "pick_up cup", mix=True) == 0
    project.work(0.0, 60.0)
    assert project.draft.get("humans", "ann", "script") == ["walk to=0,2 while pick_up cup"]
    played = ahmss.run(project.draft, rate=15)
    assert np.array_equal(played.postures("ann"), [each.people["ann"].posture for each in project.frames])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda project: act(project, "ann", "drink cup"), "cup is empty"),
        (lambda project: act(project, "ann", "drnk cup"), "Did you mean 'drink'"),
        (lambda project: act(project, "ann", "steer"), "needs a live velocity"),
        (lambda project: project.remove("table"), "table bears cup"),
        (lambda project: project.change("ann", {"at": [3, 0]}), "stands inside wall"),
        (lambda project: project.change("ann", {"height": 172}), "from 1.2 to 2.2"),
        (lambda project: project.step_back(), "nothing to undo"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(project, change, cause):
    before = project.draft
    with pytest.raises(ahmss.AhmssError, match=cause):
        change(project)
    assert project.draft is before and not project.done


def test_undo_and_redo(project):
    before = project.draft
    project.remove("cup")
    project.step_back()
    assert project.draft == before and "cup" in project.layout.things
    project.step_forward()
    assert "cup" not in project.layout.things


def test_a_turned_table_takes_its_cup_along_and_a_cup_can_be_dragged_off(project):
    project.change("table", dragged(project, "table", Place(1, 1, np.pi / 2)))
    assert project.layout.pose("cup").position == pytest.approx((1.1, 0.7, 0.74))
    project.change("cup", dragged(project, "cup", Place(0, -1, 0)))
    assert project.layout.pose("cup").position == pytest.approx((0, -1, 0))
    project.change("cup", dragged(project, "cup", Place(1, 1, 0)))
    assert project.entry("cup")["rests_on"] == "table"
    project.change("wall", dragged(project, "wall", Place(4, 0, 0)))
    assert project.entry("wall") == {"type": "wall", "from": ["4", "-2"], "to": ["4", "2"]}


def test_a_click_finds_what_is_seen_and_a_door_goes_into_its_wall(project):
    def under(x, y):
        return pick(project.layout, np.array([x, y, 5.0]), np.array([0.0, 0.0, -1.0]))

    assert [under(*spot).id for spot in ((1, 0), (0.7, -0.1), (-1, 0), (0, 3))] == [
        "table",
        "cup",
        "ann",
        "floor",
    ]
    assert under(3.03, 1) == Hit("wall", pytest.approx((3.03, 1, 0.3)))
    project.add("door", {"type": "door"} | new_entry(project, project.types.named("door"), [under(3.03, 1)]))
    assert project.entry("door") == {"type": "door", "at": ["3", "1"], "heading": "0"}
    assert len(project.layout.scene.things["wall"].shapes) == 3


def test_a_change_to_a_type_is_saved_as_what_differs(project):
    change_type(project, "cup", {("affordances", "pick_up", "phases", 0, "weights", "arm"): 5})
    change_type(project, "cup", {("frames", "rim", "at"): (0, 0, 0.2), ("affordances", "fill"): None})
    assert project.draft.get("types") == {
        "cup": {
            "extends": "cup",
            "affordances": {"fill": None, "pick_up": {"phases": {"reach": {"weights": {"arm": "5"}}}}},
            "frames": {"rim": {"at": ["0", "0", "0.2"]}},
        }
    }
    assert project.layout.frame("cup", "rim").position[2] == pytest.approx(0.94)
    assert [
        each.weights["arm"] for each in project.layout.scene.things["cup"].affordances["pick_up"].phases
    ] == [5, 19, 19]


def test_saving_writes_only_where_the_user_pointed(project, tmp_path):
    saver, other = (
        ProjectSaver(project.draft, tmp_path, "desk.yaml"),
        write(tmp_path / "other.yaml", "theirs"),
    )
    (tmp_path / "link.yaml").symlink_to(tmp_path / "nowhere.yaml")
    project.remove("cup")
    for name in ("../up.yaml", str(tmp_path / "abs.yaml"), ".hidden", "", "other.yaml", "other", "link.yaml"):
        with pytest.raises(ahmss.InputError):
            saver.save(project.draft, name)
    assert other.read_text() == "theirs" and not saver.is_saved(project.draft)

    (tmp_path / "desk.yaml").chmod(0o600)
    path = saver.save(project.draft, "desk.yaml")
    assert "# oak" in path.read_text() and "cup" not in path.read_text() and saver.is_saved(project.draft)
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("changed in an editor")
    with pytest.raises(ahmss.InputError, match="changed outside"):
        saver.save(project.draft, "desk.yaml")
    assert saver.save(project.draft, "setup.py").name == "setup.py.yaml"


def test_the_playhead_waits_for_frames_and_stops_at_the_end(project):
    project.edit(project.draft.with_value(("humans", "ann", "script"), ["wait seconds=2"]))
    player = Player(project)
    player.advance(1.0)
    assert (player.time, player.playing) == (0.0, True)
    project.work(0.0, 60.0)
    player.speed = 0.5
    player.advance(2.0)
    assert player.world.time == pytest.approx(1.0)
    player.advance(20.0)
    assert player.world is project.frames[-1] and not player.playing


def test_a_live_engine_is_commanded_and_looked_back_on(project):
    live = Live(ahmss.start(project.draft, rate=15))
    source = LiveSource(live, project.types)
    player = Player(source)
    source.add("chair", {"type": "chair", "at": [-2, 2]})
    source.act("ann", "walk to=chair", mix=False)
    for _ in range(30):
        live.tick()
    source.work(0.0, 0.0)
    player.advance(0.0)
    assert player.world.time == pytest.approx(2) and source.records[0].status == "running"
    player.pause_at(1.0)
    assert player.world.time == pytest.approx(1) and "chair" in player.world.things


def test_names_are_shown_as_text(project):
    act(project, "ann", "wait seconds=1")
    record = project.records[0]
    record.human = record.command = record.object = record.reason = '"><script>'
    record.status = "failed"
    assert "<script" not in timeline([record], (0, 2)) + paragraph("<script>")


def test_overlays_show_the_room_as_it_is(room):
    def at(name, time):
        return OVERLAYS[name](
            PersonFrame("instructor", room.frames, round(time * room.rate), room.rate, room.actions)
        )

    reach = next(
        phase
        for each in room.actions
        if each.action == "pick_up"
        for phase in each.phases
        if phase.name == "reach"
    )
    *_, walking, reaching = at("Mixing weights", reach.end - 0.1)
    assert (
        "legs 100%" in walking.text and reaching.text.startswith("reach (cup)") and "arm 95%" in reaching.text
    )
    assert "hand on cup" in at("Contacts", reach.end + 1)[1].text
    assert all(len(side.ends) >= 3 for side in at("Footsteps", reach.end))
    assert at("Door features", 1)[0].ends[:, 1, 0] == pytest.approx(-0.06, abs=0.01)
    for shell in at("Reach envelope", 0):
        assert 1.9 < shell.overlay.mesh.vertices[:, 2].max() + shell.pose.position[2] < 2.25


def test_a_command_follows_loops_while_others_go_on_for_ever(tmp_path):
    text = """
        format: 1
        humans:
          bob: {at: [0, 3], script: [{repeat: forever, steps: [wait seconds=0.2]}]}
          ann: {at: [{uniform: [1, 2]}, 0], script: [{repeat: 2, steps: [wait seconds=0.2]}]}
    """
    project = Project(Draft.read(write(tmp_path / "a.yaml", text)), ahmss.load, partial(ahmss.start, rate=5))
    assert act(project, "ann", "wait seconds=0.2", at=0.4) == pytest.approx(0.4)
    assert len(project.frames) < 10
    assert 1 <= float(project.entry("ann")["at"][0]) <= 2
    assert act(project, "bob", "wait seconds=1", at=0.5) == pytest.approx(0.6)


def test_a_command_follows_a_script_that_is_one_choice(tmp_path):
    text = "format: 1\nhumans: {ann: {at: [0, 0], script: {choice: [[wait seconds=0.1]]}}}\n"
    project = Project(Draft(tmp_path / "a.yaml", text), ahmss.load, partial(ahmss.start, rate=15))
    act(project, "ann", "wait seconds=0.2")
    assert project.draft.steps_of("ann") == ["wait seconds=0.1", "wait seconds=0.2"]


def test_buttons_that_are_pressed_while_the_studio_is_busy_each_do_their_own_work(project):
    server, done = MagicMock(), []
    ui = UIContext(server, project, None)
    ui.buttons("Scenario", {name: partial(done.append, name) for name in ("Save", "Undo")})
    group = server.gui.add_button_group.return_value
    for name in ("Save", "Undo"):
        group.value = name
        group.on_click.call_args.args[0](MagicMock())
    ui.work()
    assert done == ["Save", "Undo"]


def test_weights_are_shown_while_a_gesture_is_aimed_at_what_is_handled(room):
    turning_on = next(each for each in room.actions if each.action == "turn_on")
    reach = next(phase for phase in turning_on.phases if not phase.implied)
    records = [*room.actions, replace(turning_on, action="look_at")]
    moment = PersonFrame(
        "instructor", room.frames, round((reach.start + 0.2) * room.rate), room.rate, records
    )
    assert OVERLAYS["Mixing weights"](moment)[-1].text.startswith(f"{reach.name} (tv)")


def test_a_puppet_follows_a_dragged_handle_and_is_recorded(project, monkeypatch):
    monkeypatch.setattr(puppet, "monotonic", partial(next, count(0.0, 0.02)))
    posed = puppet.Puppet(studio._puppet(project.layout, "ann"), project.layout, "ann")
    posed.take, aim = [], (-0.65, -0.25, 1.25)
    posed.drag("right_palm", posed.loose_handles()["right_palm"]._replace(position=aim))
    while posed.span[1] < 2.0:
        posed.work(0.0, 0.0)
    wrists = Recording(posed.rate, posed.take, []).joints("ann").point("right_wrist")
    assert dist(wrists[0], aim) > 0.4 > 0.12 > dist(wrists[-1], aim)
    assert set(posed.loose_handles()) == {"back", "left_palm"}
