"""Piped input, and what a session saves."""

import io
import subprocess
import sys
from math import dist
from pathlib import Path

import numpy as np
import pytest

import ahmss
from ahmss.paths import find_scenario
from ahmss.shell.completion import candidates
from ahmss.shell.handlers.saving import as_scenario, save
from ahmss.shell.history.journal import Journal
from ahmss.shell.launch import launch
from ahmss.shell.lines import HANDLERS
from ahmss.shell.session import Session
from ahmss.shell.words import WORDS
from ahmss_core.formats.scenarios.draft import Draft

ANN = "add person ann at=0,0\n"


@pytest.fixture
def pipe(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def piped(text, scenario=None):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return launch(scenario, graph=None, port=None, library=None), *capsys.readouterr()

    return piped


def script(path, human):
    return Draft.read(Path(path)).steps_of(human)


def test_a_move_keeps_to_the_storey_and_is_saved(pipe):
    lines = ["add platform at=0,0 size=6,6,2.8", "add stool at=1,1,2.8", "add person ann at=0,0"]
    lines += ["move stool at=2,2", "move ann at=0,0,2.8", "move ann heading=90", "save room.yaml"]
    _, out, _ = pipe("\n".join(lines))
    assert "ann: person at 0,0,2.8, heading 90" in out
    world = ahmss.load("room.yaml").world
    assert world.pose("stool").position == pytest.approx((2, 2, 2.8)) and world.people["ann"].posture[2] > 2.8


def test_a_posture_is_kept_by_a_move_and_saved(pipe):
    _, out, _ = pipe("add person ann at=0,0 posture=kneeling\nmove ann at=2,1\nsave room.yaml\n")
    assert "ann: person at 2,1, heading 0, kneeling" in out
    ann = ahmss.load("room.yaml").world.people["ann"]
    assert (ann.support_kind, ann.place[:2]) == ("kneeling", (2, 1))


def test_a_windows_file_gives_the_same_output_in_another_process(pipe, tmp_path):
    status, out, _ = pipe(ANN + "floor\n1 to=1,0\n")
    windows = "\ufeff# a walk\r\n\r\nadd person ann at = 0, 0  # here\r\nfloor\r\n1 to=1,0".encode()
    other = subprocess.run(
        [Path(sys.executable).with_name("ahmss"), "shell"], input=windows, capture_output=True
    )
    assert (other.returncode, other.stdout.decode()) == (status, out)
    assert "done       ann: walk to=1,0" in out
    assert not list(Path.cwd().iterdir())


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("wlak to=1,1", "Did you mean 'walk'?"),
        ("walk", "'to' is missing"),
        ("3", "no list to choose from"),
        ("add", "add TYPE"),
        ("add tabel at=1,1", "Did you mean 'table'?"),
        ("add table at=1", "at"),
        ("add table at=3,1 at=3,2", "given twice"),
        ("add table at=3,1 size=big", "size"),
        ("add cup on nothing", "nothing"),
        ("add person ann at=3,3", "there already"),
        ("add person a\x1b[2Jb at=3,3", "cannot be an id"),
        ("remove \x1b[2J", "\\x1b[2J"),
        ("move ann", "move ID"),
        ("bob: walk to=1,1", "unknown person 'bob'"),
        ("ann walk to=1,1", "ann: walk to=1,1"),
        ("while wave to=1,1", "runs to its end"),
        ("do while", "runs to its end"),
        ("speed 0", "from 1 to 100"),
        ("script", "no scripts"),
        ("save a.txt", "unknown extension"),
        ("save nowhere/a.yaml", "no folder"),
        ("save " + "a" * 300 + ".yaml", "cannot be written"),
        (f"save {find_scenario('room')} overwrite", "shipped"),
        ("caf\udce9", "UTF-8"),
    ],
    ids=lambda each: ascii(each)[:24],
)
def test_a_mistake_names_its_line_and_ends_the_input(pipe, line, complaint):
    status, _, err = pipe(f"{ANN}{line}\nsave after.yaml\n".encode(errors="surrogateescape"))
    assert status == 2
    assert err.startswith("error: stdin:2: ")
    assert complaint in err
    assert "\x1b" not in err
    assert not list(Path.cwd().iterdir())


def test_a_failure_gives_its_cause_and_is_not_saved(pipe):
    status, out, _ = pipe(ANN + "add cup at=1,0\ndrink\nwait seconds=0.1\nsave a.yaml")
    assert status == 1
    assert "cup is empty" in out
    assert script("a.yaml", "ann") == ["wait seconds=0.1"]


def test_a_wait_that_nothing_can_end_is_given_up(pipe):
    status, out, err = pipe(
        ANN + "add cup at=1,0\nwait until=cup.level<0.5 seconds=3\nwait until=cup.level>0.5"
    )
    assert status == 1
    assert "done       ann: wait until=cup.level<0.5" in out
    assert "cannot finish `wait until=cup.level>0.5`" in err


def test_people_keep_their_order_and_an_implied_object_is_named(pipe):
    lines = "add person bob at=0,2\nadd chair at=1,2 heading=180\nwalk to=1,0\nbob: sit\nadd chair at=5,5\n"
    status, out, _ = pipe(ANN + lines + "wait seconds=0.2\nsave a.yaml")
    assert (status, "note" in out) == (0, False)
    assert script("a.yaml", "bob") == ["wait for=ann.1", "sit chair"]
    run = ahmss.run("a.yaml", rate=5)
    walk, sit, wait = (each for each in run.actions if "for=" not in each.command)
    assert run.succeeded
    assert walk.end <= sit.start < sit.end <= wait.start


def test_edits_keep_comments_and_scripts_and_riders(pipe):
    assert pipe("move table at=4.2,2 heading=90\nremove north\nsave a.yaml overwrite\nlist", "room")[0] == 0
    world = ahmss.load("a.yaml").world
    assert world.pose("cup").position[:2] == pytest.approx((4.1, 1.72))
    assert "north" not in world.things
    assert Path("a.yaml").read_text().startswith("# The room")
    assert script("a.yaml", "instructor") == script(find_scenario("room"), "instructor")


def test_an_edit_that_a_scenario_cannot_show_is_told(pipe):
    _, out, _ = pipe(ANN + "wait seconds=0.1\nmove ann at=3,3\nsave a.yaml")
    assert "`move ann` is left out" in out
    assert "ends differently for ann" in out


def test_scripts_play_on_request_and_are_kept(pipe):
    text = "format: 1\nhumans:\n  ann:\n    at: [0, 0]\n    script:\n"
    text += "      - {do: wait seconds=0.2, id: a}  # first\n"
    Path("a.yaml").write_text(text)
    status, out, _ = pipe("wait seconds=0.3\nreset\nscript\nwait seconds=0.1\nsave b.yaml", "a.yaml")
    assert (status, out.count(" done ")) == (0, 3)
    assert Path("b.yaml").read_text() == text + "      - wait seconds=0.1\n"


def test_only_its_own_files_are_replaced_unasked(pipe):
    assert pipe(ANN + "save a.npz\nwait seconds=0.5\nsave a.npz")[0] == 0
    assert np.load("a.npz")["time"][-1] >= 0.5
    before = Path("a.npz").read_bytes()
    status, _, err = pipe(ANN + "save a.npz")
    assert (status, "save a.npz overwrite" in err, Path("a.npz").read_bytes()) == (2, True, before)
    assert pipe(ANN + "save a.npz overwrite")[0] == 0
    assert Path("a.npz").read_bytes() != before


def test_a_worlds_meshes_are_not_asked_about(pipe):
    assert pipe(ANN + "save a.sdf\nsave a.sdf")[0] == 0
    assert "a.sdf exists" in pipe(ANN + "save a.sdf")[2]


def test_names_that_the_shell_shadows_can_be_reached(pipe):
    Path("desk.yaml").write_text(
        "format: 1\naffordances:\n  save:\n    phases: [{name: think, seconds: 0.1}]\n"
    )
    Path("a.yaml").write_text("format: 1\nobjects:\n  list: {type: desk.yaml, at: [3, 3]}\n")
    status, out, _ = pipe(ANN + "show list\ndo save list\nadd desk at=5,5\nsave b.yaml", "a.yaml")
    assert (status, "1  save" in out) == (0, True)
    assert ahmss.run("b.yaml").actions[0].action == "save"


def test_a_joined_command_and_a_cancelled_walk_are_saved_to_the_same_effect():
    origin = Draft(Path("a.yaml"))
    journal = Journal(ahmss.start(origin, rate=10))
    journal.add_human("ann", "at: [0, 0]")

    def tick(frames):
        for _ in range(frames):
            journal.tick()

    journal.perform("ann", "walk to=4,0")
    tick(10)
    journal.perform("ann", "wave to=9,3", if_busy="join")
    tick(60)
    journal.perform("ann", "walk to=4,30")
    tick(30)
    journal.cancel("ann")
    tick(40)
    draft = as_scenario(origin, journal, [])
    assert draft.get("humans", "ann", "script", 0) == "walk to=4,0 while wave to=9,3 delay=1"
    live, played = (
        each.people["ann"].place for each in (journal.world, ahmss.run(draft, rate=10).frames[-1])
    )
    assert live.y > 1
    assert dist((live.x, live.y), (played.x, played.y)) < 0.1


@pytest.mark.parametrize(
    ("before", "key", "expected"),
    [
        ("turn_on", None, {"tv", "tap"}),
        ("pick_up cup while walk", None, {"to=", "speed=", "heading=", "delay=", "while"}),
        ("pick_up cup", "hand", {"left", "right"}),
        ("add door", "hinge", {"left", "right"}),
        ("move instructor", None, {"at=", "heading=", "seated_on=", "lying_on=", "posture=", "on"}),
        ("as", None, {"instructor"}),
    ],
)
def test_completion(before, key, expected):
    assert set(candidates(ahmss.load("room").world.scene, before.split(), key)) == expected


def test_what_is_typed_after_a_timed_step_is_saved_to_follow_it(pipe):
    text = "format: 1\nhumans:\n  ann: {at: [0, 0], script: [{at: 0.5, do: wait seconds=0.1}]}\n"
    Path("timed.yaml").write_text(text)
    assert pipe("script\nwait seconds=0.2\nsave out.yaml\n", "timed.yaml")[0] == 0
    last = ahmss.run("out.yaml", rate=2).actions[-1]
    assert (last.command, last.start) == ("wait seconds=0.2", pytest.approx(0.6))


def test_loops_are_saved_whole_and_an_endless_one_is_not_piped(pipe):
    text = "format: 1\nhumans:\n  ann: {at: [0, 0], script: [{repeat: TIMES, steps: [wait seconds=0.1]}]}\n"
    Path("twice.yaml").write_text(text.replace("TIMES", "2"))
    assert pipe("script\nwait seconds=0.2\nsave out.yaml\n", "twice.yaml")[0] == 0
    assert script("out.yaml", "ann") == [{"repeat": "2", "steps": ["wait seconds=0.1"]}, "wait seconds=0.2"]
    Path("ever.yaml").write_text(text.replace("TIMES", "forever"))
    status, _, error = pipe("script\n", "ever.yaml")
    assert (status, "never end" in error) == (2, True)


def test_every_word_that_help_lists_does_something():
    assert list(HANDLERS) == list(WORDS)


@pytest.mark.parametrize("asking", ["bob: floor", "bob: show floor"])
def test_a_list_is_chosen_from_by_the_person_it_was_shown_for(pipe, asking):
    _, out, _ = pipe(f"{ANN}add person bob at=0,2\n{asking}\n1 to=0.5,2")
    assert "done       bob: walk" in out


@pytest.mark.parametrize(
    "text",
    [
        "humans: {ann: {at: [0, 0], script: {choice: [[wait seconds=0.1], [wait seconds=0.1]]}}}",
        "humans: {ann: {choice: [{at: [0, 0], script: [wait seconds=0.1]}]}}",
        "humans: {ann: {at: [0, 0], script: [wait seconds=0.1]}}\nobjects: {choice: [{}, {}]}",
    ],
)
def test_a_choice_stays_and_the_option_that_was_drawn_is_changed(pipe, text):
    Path("a.yaml").write_text(f"format: 1\n{text}\n")
    status, _, _ = pipe("script\nadd cup at=3,3\nwait seconds=0.2\nsave b.yaml", "a.yaml")
    assert (status, "choice" in Path("b.yaml").read_text()) == (0, True)
    assert script("b.yaml", "ann") == ["wait seconds=0.1", "wait seconds=0.2"]
    assert "cup" in ahmss.load("b.yaml").world.things


SHARED = """\
format: 1
humans:
  ann:
    script:
      # Her morning.
      - {do: wait seconds=0.1, id: up}  # slowly
    at: [0, 0]
  bob:
    at: [0, 2]
    script:  # his day
      - drink cup  # it is empty
      - wait seconds=0.2  # never reached
objects:
  shelf: {type: shelf, at: [3, 0], heading: -90}
  cup: {type: cup, rests_on: shelf.upper, at: [{uniform: [2.9, 3.1]}, 0.0625]}  # blue
"""
SET_ASIDE = """\
    # The script as it was:
    # script:
    #   # Her morning.
    #   - {do: wait seconds=0.1, id: up}  # slowly
    script:
      - wait seconds=0.3
"""


@pytest.mark.parametrize("step", ["drink cup", "{repeat: forever, steps: [wait seconds=1]}"])
def test_saving_over_a_scenario_keeps_every_script_and_comment(pipe, step):
    text = SHARED.replace("drink cup", step)
    Path("a.yaml").write_text(text)
    assert pipe("wait seconds=0.3\nsave a.yaml overwrite", "a.yaml")[0] == 0
    old = text[text.index("    script:") : text.index("    at: [0, 0]")]
    assert Path("a.yaml").read_text() == text.replace(old, SET_ASIDE)


def test_a_script_that_broke_off_is_saved_whole(pipe):
    Path("a.yaml").write_text(SHARED)
    pipe("script\nwait seconds=0.3\nsave a.yaml overwrite", "a.yaml")
    assert Path("a.yaml").read_text() == SHARED.replace("slowly\n", "slowly\n      - wait seconds=0.3\n")


def test_a_script_that_waits_for_a_replaced_step_is_kept_as_a_comment(pipe):
    Path("a.yaml").write_text(SHARED.replace("drink cup", "wait for=ann.up"))
    _, out, _ = pipe("wait seconds=0.3\nsave a.yaml overwrite", "a.yaml")
    assert "the script of bob is kept only as a comment" in out
    assert "#   - wait for=ann.up  # it is empty" in Path("a.yaml").read_text()
    assert ahmss.run("a.yaml", rate=5).succeeded


def test_an_export_holds_only_what_was_played(pipe):
    Path("a.yaml").write_text(SHARED.replace("drink cup", "wait seconds=5"))
    assert pipe("wait seconds=0.3\nsave a.npz", "a.yaml")[0] == 0
    assert np.load("a.npz")["time"][-1] < 5


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("move cup heading=22.5", {"0.0625]}": "0.0625], heading: 22.5}"}),
        ("move cup at=3.2,0", {"{uniform: [2.9, 3.1]}, 0.0625": "3.2, 0"}),
        ("move cup state.level=0.5", {"0.0625]}": "0.0625], state: {level: 0.5}}"}),
        ("move shelf at=4,0", {"[3, 0]": "[4, 0]", "2.9, 3.1": "3.9, 4.1"}),
    ],
)
def test_a_move_changes_only_what_it_names(pipe, line, changes):
    Path("a.yaml").write_text(expected := SHARED)
    assert pipe(f"{line}\nsave b.yaml", "a.yaml")[0] == 0
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert Path("b.yaml").read_text() == expected


def test_a_scenario_that_changed_since_it_was_opened_is_not_replaced(tmp_path):
    (path := tmp_path / "a.yaml").write_text(SHARED)
    origin = Draft.read(path)
    session = Session(Journal(ahmss.start(origin, scripts=False)), origin, None, on_graph=False)
    path.write_text(edited := SHARED + "# Added in an editor.\n")
    with pytest.raises(ahmss.InputError, match="changed since"):
        save(session, f"{path} overwrite")
    assert path.read_text() == edited


@pytest.mark.parametrize("name", ["desk.yaml", "notes.yaml", "model.glb"])
def test_an_input_or_a_file_of_another_kind_is_not_replaced(pipe, name):
    files = {
        "a.yaml": "format: 1\nobjects: {desk: {type: desk.yaml, at: [3, 3]}}\n",
        "desk.yaml": "format: 1\nextends: table\n",
        "notes.yaml": "to do: dishes\n",
        "model.glb": "modelled by hand",
    }
    for each, text in files.items():
        Path(each).write_text(text)
    assert pipe(f"{ANN}save {name} overwrite", "a.yaml")[0] == 2
    assert {each.name: each.read_text() for each in Path.cwd().iterdir()} == files
