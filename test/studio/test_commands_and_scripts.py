"""How a command at the playhead, and a typed script, are written in the file."""

from contextlib import nullcontext
from functools import partial
from itertools import repeat
from pathlib import Path
from threading import Event

import pytest
from commands import act

import ahmss
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_core.formats.yaml_text.block_text import block_at
from ahmss_viz.studio.forms.model import FormSet
from ahmss_viz.studio.panels.scripts import SCRIPT, script_form
from ahmss_viz.studio.player import Player
from ahmss_viz.studio.sources.base import Playhead
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.tasks import Tasks
from ahmss_viz.studio.timeline import Zoom

ONE, TWO, THREE = (f"wait seconds={each}" for each in (1, 2, 3))


def project_of(humans, more=""):
    draft = Draft(Path("room.yaml"), f"format: 1\n{more}humans:{humans}\n")
    return Project(draft, ahmss.load, partial(ahmss.start, rate=1))


def test_commands_follow_each_other_while_the_last_plays_and_otherwise_come_at_the_playhead():
    project = project_of(" {ann: {at: [0, 0]}, bob: {at: [0, 3]}}")
    assert [act(project, "ann", each, at=0.0, playing=True) for each in (TWO, ONE)] == [0, 2]
    assert act(project, "bob", ONE, at=2.5, playing=True) == 2.5
    assert project.draft.steps_of("bob") == ["wait seconds=2.5", ONE]
    assert act(project, "ann", THREE, at=1.0) == 1
    assert act(project, "ann", ONE, at=1.5, playing=True) == 4
    assert project.draft.steps_of("ann") == [TWO, ONE, {"at": "1", "do": THREE}, {"at": "1", "do": ONE}]


def test_what_cannot_be_mixed_into_the_last_line_follows_it():
    project = project_of(" {ann: {at: [0, 0], script: [crouch]}}")
    act(project, "ann", "kneel", mix=True)
    assert project.draft.steps_of("ann") == ["crouch", "kneel"]


def test_a_duration_is_lengthened_for_a_command_at_its_end():
    project = project_of(f" {{ann: {{at: [0, 0], script: [{THREE}]}}}}", "duration: 2\n")
    assert act(project, "ann", TWO) == 2
    assert project.run.scenario.duration == 5 and len(project.done) == 1


def test_a_long_command_is_kept_once_under_way_and_an_edit_meanwhile_is_kept_too():
    project = project_of(" {ann: {at: [0, 0]}}")
    work = project.work_out("ann", "wait seconds=2000", Playhead(0.0, playing=False))
    next(work)
    project.change("ann", {"heading": 90})
    assert max(work) < 40
    assert project.entry("ann") == {"at": ["0", "0"], "heading": "90", "script": ["wait seconds=2000"]}


def test_a_frame_that_takes_long_holds_nothing_up(monkeypatch):
    project, planned = project_of(f" {{ann: {{at: [0, 0], script: [{ONE}]}}}}"), Event()
    tick = project.run.engine.tick
    monkeypatch.setattr(project.run.engine, "tick", lambda: planned.wait(60) and tick())
    project.work(0.0, 0.01)
    assert len(project.frames) == 1 and project.offers("floor", "ann")
    planned.set()
    while not project.complete:
        project.work(0.0, 1.0)
    assert project.records[0].status == "done"


def test_a_frame_that_cannot_be_made_is_reported_once_and_ends_the_run(monkeypatch):
    project = project_of(f" {{ann: {{at: [0, 0], script: [{ONE}]}}}}")
    monkeypatch.setattr(project.run.engine, "tick", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        project.work(0.0, 60.0)
    project.work(0.0, 60.0)
    assert project.complete


def test_a_command_for_someone_who_is_deleted_meanwhile_is_refused():
    project = project_of(" {ann: {at: [0, 0]}}")
    work = project.work_out("ann", ONE, Playhead(0.0, playing=False))
    next(work)
    project.remove("ann")
    with pytest.raises(ahmss.InputError, match="nobody here is called ann any more"):
        list(work)


def test_a_save_that_waits_for_a_command_is_still_made_when_that_is_stopped():
    tasks, saves = Tasks(nullcontext), []
    tasks.add(repeat(None))
    tasks.when_done(lambda: saves.append("saved"))
    tasks.work(0.0)
    assert not saves
    tasks.abandon()
    tasks.work(0.0)
    assert saves == ["saved"]


def test_the_end_is_gone_to_although_its_frames_are_not_made_yet():
    project = project_of(f" {{ann: {{at: [0, 0], script: [{THREE}]}}}}")
    player = Player(project)
    player.play_from(project.end_from(player.time))
    assert act(project, "ann", ONE, at=player.time, playing=True) == 3
    assert project.draft.steps_of("ann") == [THREE, ONE]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("humans", "shown"),
    [
        (
            "\n  ann:\n    script:  # hers\n      # first\n      - a  # one\n"
            "      # last\n    # at\n    at: x",
            "# first\n- a  # one\n# last",
        ),
        ("\n  ann:\n    script:\n    - a\n    - b: c\n      d: e\n    at: x", "- a\n- b: c\n  d: e"),
        (" {ann: {script: [a, 'b,c'], at: x}}  # hers", "- a\n- 'b,c'"),
        (
            "\n  ann: {at: x, script: &s [  # hers\n    a,  # one\n    # two\n    b]}",
            "- a  # one\n# two\n- b",
        ),
        ("\n  ann:\n    script: []  # hers\n    at: x", ""),
        ("\n  ann:\n    at: x\n    script:\n      # none yet", "# none yet"),
    ],
)
def test_a_script_is_taken_out_and_put_back_with_its_comments(humans, shown, newline):
    text, keys = f"format: 1\nhumans:{humans}".replace("\n", newline), ("humans", "ann", "script")
    block, typed = block_at(text, keys), "# New.\n- f  # beside\n\n- g:\n    - h\n# Below."
    changed = block.with_lines(typed)
    assert (block.lines, block_at(changed, keys).lines) == (shown, typed)
    assert Draft(Path(), changed).get("humans") == {"ann": {"script": ["f", {"g": ["h"]}], "at": "x"}}
    assert ("# hers" in changed, "# at" in changed) == ("# hers" in text, "# at" in text)
    assert changed.count("\n") == changed.count(newline)


def test_a_typed_script_may_be_pasted_or_bare_and_a_mistake_has_its_line():
    project = project_of(
        f"\n  ann: {{at: [0, 0], script: {{choice: [&s [{ONE}]]}}}}\n  bob: {{at: [0, 3], script: *s}}"
    )
    assert script_form(project, "bob").fields[SCRIPT].text == f"- {ONE}"
    script_form(project, "bob").apply({SCRIPT: "wait seconds={uniform: [1, 2]}  # a while"})
    script_form(project, "ann").apply({SCRIPT: f"    script:\n      - repeat: 2\n        steps: [{TWO}]\n"})
    assert project.draft.steps_of("ann") == [{"repeat": "2", "steps": [TWO]}]
    script_form(project, "ann").apply({SCRIPT: f"repeat: 3\nsteps:\n  - {TWO}\n{ONE}"})
    assert project.draft.steps_of("ann") == [{"repeat": "3", "steps": [TWO]}, ONE]
    assert "- 'wait seconds={uniform: [1, 2]}'  # a while\n" in project.draft.text
    with pytest.raises(ahmss.InputError, match="in line 3 of the script: in 'wiat'"):
        script_form(project, "bob").apply({SCRIPT: f"# Two.\n{ONE}\nwiat"})
    script_form(project, "bob").apply({SCRIPT: " "})
    assert project.entry("bob") == {"at": ["0", "3"]}


def test_a_line_that_is_typed_into_a_loop_stays_there_when_a_command_is_given_before_it_is_applied():
    project = project_of(
        f"\n  ann:\n    at: [0, 0]\n    script:\n    - repeat: 1\n      steps:\n      - {ONE}"
    )
    forms = FormSet(partial(script_form, project))
    field = forms.describe("ann").fields[SCRIPT]
    forms.type("ann", SCRIPT, field, f"{field.text}\n  - {TWO}")
    act(project, "ann", THREE)
    forms.apply_all()
    assert project.draft.steps_of("ann") == [{"repeat": "1", "steps": [ONE, TWO]}, THREE]


def test_the_timeline_shows_a_short_run_whole_and_a_long_one_by_pages():
    zoom = Zoom()
    assert zoom.shown((0, 40), 5) == (0, 40)
    assert [zoom.shown((0, 600), time) for time in (29, 100, 110, 600)] == [
        (0, 30),
        (97, 127),
        (97, 127),
        (570, 600),
    ]
    zoom.scale(0.5, 300)
    assert zoom.shown((0, 600), 300) == (292.5, 307.5)
