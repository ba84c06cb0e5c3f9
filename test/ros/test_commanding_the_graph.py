"""Each way to command a graph, in turn on one that is set into a user's own frames."""

import os
import re
from contextlib import ExitStack
from math import pi
from shutil import which

import pytest
from browser.visitor import Visitor, chromium
from playwright.sync_api import expect
from running import Script, assert_ends_quietly, processes, start
from testbed import Graph

import ahmss
from ahmss_viz.browser.views import overview

SUCCEEDED, CANCELED, ABORTED = 4, 5, 6
SCENARIO = """
format: 1
humans:
  ann: {at: [0, 0], holding: cup}
objects:
  cup: {type: cup, state: {level: 1}}
  chair: {type: chair, at: [2, -3]}
"""


@pytest.fixture(scope="module")
def lab(bed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    (folder / "lab.yaml").write_text(SCENARIO)
    place = {
        "namespace": "lab/people",
        "root_frame": "site",
        "origin": f"10,20,{pi / 2}",
        "tf_prefix": "sim/",
    }
    with Graph(bed, folder) as graph:
        try:
            described = processes(scenario="lab.yaml", rate=10, autostart=False, **place)
            yield graph, {name: start(graph, each) for name, each in described.items()}
        finally:
            print(graph.logs())


@pytest.fixture(scope="module")
def got(lab):
    return Script(lab[0], "use_client").results()


@pytest.fixture(scope="module")
def engine(lab, got):
    """It ends the graph, so its tests come last."""
    graph, nodes = lab
    user = Script(graph, "use_engine")
    user.process.wait_for("^connected", timeout=300)
    assert_ends_quietly(*nodes.values())
    (graph.folder / "ended").touch()
    return user.results()


def test_a_step_advances_a_paused_scene_and_the_server_has_it_at_once(got):
    assert got["stepped"] == [1.0, 1.0]


def test_offers_say_what_can_be_done_now(got):
    assert (got["hindrances"]["drink"], got["hindrances"]["pick_up"]) == ("", "it is so already")


def test_a_second_command_joins_the_mix_where_the_body_allows(got):
    (walk,), (drink,) = got["walk"]["records"], got["drink"]["records"]
    assert (got["walk"]["status"], got["drink"]["status"], got["drink"]["failure"]) == (
        SUCCEEDED,
        SUCCEEDED,
        "",
    )
    assert walk["start"] < drink["start"] == 1.0 < drink["end"] < walk["end"]


def test_otherwise_it_is_queued_or_refused(got):
    assert got["queued"] == [True, True, "walk needs the legs, which another action has"]
    assert (got["refused"]["failure"], got["refused"]["status"]) == ("busy", ABORTED)


def test_feedback_gives_each_phase_and_a_progress_that_rises(got):
    phases, shares = zip(*got["feedback"], strict=True)
    assert list(dict.fromkeys(phases)) == ["raise", "sip", "lower"]
    assert list(shares) == sorted(shares)
    assert shares[0] < 0.1 < 0.7 < shares[-1] <= 1.0


def test_a_cancelled_goal_stops_soon_and_the_queue_goes_on(got):
    (walk,) = got["cancelled"]["records"]
    assert (got["cancelled"]["failure"], got["cancelled"]["status"]) == ("cancelled", CANCELED)
    assert 2.0 < walk["end"] - walk["start"] < 4.5
    assert got["after_cancel"]["status"] == SUCCEEDED


def test_failures_are_typed(got):
    assert (got["bad"]["failure"], got["bad"]["status"], got["bad"]["records"]) == (
        "bad_command",
        ABORTED,
        [],
    )
    assert (got["failed"]["failure"], got["failed"]["reason"]) == ("condition", "cup is empty. Fill it first")


def test_edits_show_in_the_users_frames(got):
    assert got["objects"].keys() == {"floor", "cup", "desk", "mug"}
    desk, frames = got["objects"]["desk"], got["late"]["tf"]
    assert desk["pose"]["position"] == pytest.approx({"x": 6.0, "y": 21.0, "z": 0.0})
    assert frames[desk["frame_id"]]["transform"]["translation"] == desk["pose"]["position"]
    assert (got["objects"]["mug"]["parent"], got["objects"]["cup"]["carried_by"]) == ("desk", "ann")
    assert all(name.startswith("sim/") for name in frames)
    assert {each["header"]["frame_id"] for each in frames.values()} - frames.keys() == {"site"}


def test_a_wrong_edit_is_refused_with_its_reason(got):
    hints = ("unknown type", "'at' should be", "tag", "ann is using cup", "desk bears mug", "ticks at most")
    for reason, hint in zip(got["edit_refusals"], hints, strict=True):
        assert hint in reason


def test_the_server_finds_the_nearest_object(got):
    assert got["nearest"] == [[True, "desk", pytest.approx(0.26)], [False, "", 0.0]]


def test_a_late_joiner_gets_the_whole_world_while_it_is_paused(got):
    late = got["late"]
    assert set(late["objects"]) == got["objects"].keys()
    assert {"sim/body_bob", "sim/body_ann", "sim/mug"} <= late["tf"].keys()
    assert "<robot" in late["urdf"]
    assert {"objects/desk", "people/bob"} <= set(late["markers"]) - {"objects/chair"}
    assert "objects/chair" not in late["markers"]


def test_diagnostics_name_the_node_and_count_its_ticks(got):
    values = {each["key"]: float(each["value"]) for each in got["health"]["values"]}
    assert (got["health"]["name"], got["health"]["message"]) == ("/lab/people/main", "paused")
    assert values["ticks"] > 100
    assert 0 < values["mean_tick_ms"] < values["longest_tick_ms"]


def test_a_reset_ends_goals_and_undoes_edits(got):
    goal, time, things, people = got["reset"]
    assert (goal["failure"], goal["reason"]) == ("cancelled", "the scenario was reset")
    assert (time, things, people) == (0.0, ["chair", "cup", "floor"], ["ann"])


@pytest.mark.skipif(not (which("chromium") or os.environ.get("CI")), reason="there is no chromium on PATH")
def test_the_studio_shows_the_graph_and_its_commands_and_edits_arrive(lab):
    graph, nodes = lab
    nodes["main"].wait_for("ready$", timeout=240)
    studio = graph.node("ahmss", "ahmss", "studio", "--graph", "lab/people", "--port", "0")
    url = studio.wait_for(r"http://\S+", timeout=300)[0]
    with ExitStack() as cleanup, chromium() as browser:
        cleanup.callback(studio.kill)  # if this fails, it would slow the tests that follow
        visitor = Visitor(browser, url)
        visitor.choose("Selected", "chair")
        visitor.shows("stand_up")
        visitor.field("Command").fill("wait seconds=77")
        visitor.press("Run the command")
        nodes["main"].wait_for("ann is told: wait seconds=77")
        visitor.press("Cancel")
        nodes["main"].wait_for(r"told: wait seconds=77[\s\S]*ann is to cancel \[\d+\]")
        expect(visitor.page.locator("[title*='wait seconds=77']").first).to_be_attached()
        edit_in_the_studio(visitor, nodes["main"], overview([ahmss.start(graph.folder / "lab.yaml").world]))
        assert_ends_quietly(studio)


def edit_in_the_studio(visitor, main, camera):
    """Add, move, switch on and remove an object, which leaves the graph as it was."""
    visitor.tab("Edit")
    visitor.add("tv", "tv", camera, (0, -2, 0))
    main.wait_for("add_object tv")
    expect(visitor.field("power")).to_be_visible()  # until then, the form is still the chair's
    visitor.field("at").fill("0, 0")
    visitor.press("Apply")
    visitor.is_told("ann is where tv would be")
    visitor.press("Discard")
    visitor.press("Place again")
    visitor.is_told("Click where tv goes")
    visitor.click(camera, (2, -1, 0))
    visitor.is_told("Moved tv")
    expect(visitor.field("at")).to_have_value(re.compile(r"^(1\.9\d|2|2\.0\d), -(0\.9\d|1|1\.0\d)$"))
    visitor.field("power").fill("1")
    visitor.press("Apply")
    visitor.is_told("Changed tv")
    main.wait_for(r"move tv[\s\S]*move tv")
    visitor.tab("Act")
    visitor.page.get_by_text("turn_on", exact=True).first.click()
    visitor.shows("it is so already")  # the graph's own answer
    visitor.tab("Edit")
    visitor.press("Delete")
    visitor.is_told("Deleted tv")
    main.wait_for("remove tv")


def test_piped_lines_of_the_shell_command_the_graph(lab):
    graph, nodes = lab
    (graph.folder / "lines").write_text("add table bench at=0,4\nwalk to=0.5,0\nremove sofa\n")
    nodes["main"].wait_for("ready$", timeout=240)
    program = graph.bed.executable("ahmss", "ahmss")
    shell = graph.start("sh", "-c", 'exec "$0" shell --graph lab/people < lines', program, name="shell")
    nodes["main"].wait_for("ann is told: walk to=0.5,0", timeout=300)
    assert Script(graph, "trigger", "/lab/people/resume").results()["success"]
    assert shell.wait(timeout=300) == 2, shell.log
    assert "add_object bench" in nodes["main"].log
    assert re.search(r"done +ann: walk to=0.5,0", shell.log), shell.log
    assert re.search("stdin:3: .*sofa", shell.log), shell.log


def test_an_engine_that_joins_late_has_the_rate_the_frame_and_the_records(engine, got):
    assert engine["at_first"] == [10.0, 0.0, False, "walk to=6,0"]
    assert engine["offers"] == got["hindrances"]


def test_an_engines_command_plays_and_its_record_is_updated_in_place(engine):
    (walk, queued), (later, because) = engine["tickets"]
    assert (queued, because, engine["busy"]) == ("", "ann has other commands first", True)
    assert engine["cancelled"] == [[], [later], []]
    assert (engine["status_at_first"], engine["record"]["status"]) == ("running", "done")
    assert engine["record"]["command_id"] == walk
    assert engine["times"] == sorted(engine["times"])
    assert len(set(engine["times"])) > 5
    assert engine["place"] == pytest.approx((1, 0), abs=0.15)


def test_an_engine_tells_a_refusal_from_a_mistake(engine):
    assert engine["refused"][:2] == ["ActionFailed", "conflict"]
    hints = ("fly", "not plain text", "unknown human", "Did you mean 'cup'?", "Did you mean 'cup'?")
    for (kind, _, reason), hint in zip(engine["mistakes"], hints, strict=True):
        assert (kind, hint in reason) == ("InputError", True), reason
    assert engine["bad_namespace"][0] == "InputError"


def test_an_engines_world_shows_edits_and_a_reset_without_a_tick(engine):
    assert engine["edited"] == [["cup", "desk", "floor"], ["ann", "bob"]]
    assert engine["desk"] == pytest.approx((1, 4, 0))
    assert engine["reset"] == [0.0, ["chair", "cup", "floor"], ["ann"]]


def test_without_a_graph_calls_get_no_answer_and_ticks_give_the_last_frame(engine):
    assert [each[0] for each in (engine["nobody_there"], *engine["gone"])] == ["NoAnswer"] * 3
    assert engine["same_frame"]
    assert 0.1 <= engine["tick_seconds"] < 0.5
