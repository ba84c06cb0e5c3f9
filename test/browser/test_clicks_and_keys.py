"""Only what the user means changes the scenario, and what they are told is seen."""

from threading import Event

import pytest
from playwright.sync_api import expect
from scenes import write
from visitor import SOME_FRAMES, Visitor

import ahmss
import ahmss.studio
from ahmss_core.formats.scenarios.draft import Draft
from ahmss_viz.browser.views import overview
from ahmss_viz.studio.sources.project import Project

ROOM = """
    format: 1
    humans:
      ann: {at: [-1, 0]}
    objects:
      north: {type: wall, from: [-2, 2], to: [2, 2]}
      south: {type: wall, from: [-2, -2], to: [2, -2]}
      table: {type: table, at: [1.2, 0.8]}
      cup:   {type: cup, rests_on: table, at: [0.95, 0.6]}
"""
WINDOW = 1280, 720
FREE_SPOT = 0, -0.5, 0  # it is seen through the glass of the south wall


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "room.yaml", ROOM)


def saved_script(user, path):
    user.press("Save")
    user.is_told("Saved")
    return Draft.read(path).steps_of("ann")


def test_no_stray_click_changes_the_script_and_keys_cancel_submit_and_undo(browser, path):
    camera = overview([ahmss.start(path).world])
    with ahmss.studio.edit(path, 0) as opened:
        user = Visitor(browser, opened.url, WINDOW)
        mouse, keys = user.page.mouse, user.page.keyboard
        user.is_told("Click an object")
        for tab in ("Script", "Edit"):
            user.tab(tab)
            user.click(camera, (0, 2, 1))
            user.is_told("Selected north")
            user.click(camera, FREE_SPOT)
            user.is_told("To walk there, click it under Act")

        user.field("Name").fill("bob")
        keys.press("Enter")
        user.is_told("Click where bob goes")
        keys.press("Escape")
        user.is_told("Cancelled")
        user.click(camera, (1.4, 1.0, 0.74))
        user.is_told("Selected table")
        user.press("Place it")
        user.is_told("Click where bob goes")
        user.click(camera, (1.4, 1.0, 0.74))
        user.is_told("bob stands inside table. Click again")
        user.click(camera, (0, 2, 0.1))
        user.is_told("bob stands inside north. Click again")
        user.press("Undo")  # once its message has gone, no click is awaited
        user.is_told("nothing to undo")
        user.click(camera, (1.4, 1.0, 0.74))
        user.is_told("Selected table")

        user.field("Drag to move").check()
        user.tab("Act")
        user.drag(camera, (1.7, 0.8, 0), (1.71, 0.8, 0))  # a handle, by less than viser takes for a drag
        mouse.dblclick(*user.pixel(camera, FREE_SPOT))
        user.field("Selected").click()
        user.click(camera, FREE_SPOT)  # to shut the list
        user.drag(camera, FREE_SPOT, (0.05, -0.5, 0))
        assert saved_script(user, path) == []
        assert "bob" not in path.read_text()

        user.field("Command").fill("wait seconds=0.2")
        user.page.get_by_role("button", name="Run the command").dblclick()
        assert saved_script(user, path) == ["wait seconds=0.2"]
        user.field("Command").click()
        keys.type("5")
        keys.press("Control+z")
        expect(user.field("Command")).to_have_value("wait seconds=0.2")
        assert saved_script(user, path) == ["wait seconds=0.2"]
        for modifier in ("Control", "Meta"):
            keys.press(f"{modifier}+z")
            user.is_told("Undone")
            assert saved_script(user, path) == []
            keys.press(f"{modifier}+Shift+z")
            user.is_told("Redone")

        user.click(camera, FREE_SPOT)
        user.is_told("ann: walk to=")
        assert len(saved_script(user, path)) == 2


def test_typing_outlasts_a_redraw_and_each_refusal_is_seen_and_plainly_worded(browser, path, monkeypatch):
    may_run, work = Event(), Project.work
    monkeypatch.setattr(Project, "work", lambda *given: work(*given) if may_run.is_set() else None)
    write(path, ROOM.replace("[-1, 0]}", "[0.4, 0.6], script: [pick_up cup]}"))
    library = path.with_name("clips.db")
    with ahmss.motions.open_library(library) as clips:
        ahmss.motions.save_run(clips, ahmss.run(path, rate=10), "Morning_cup")
    with ahmss.studio.edit(path, 0, library=library) as opened:
        user = Visitor(browser, opened.url, WINDOW)
        keys = user.page.keyboard
        user.choose("Selected", "cup")
        user.tab("Edit")
        user.field("heading").fill("-2")
        may_run.set()
        expect(user.page.get_by_label("Timeline", exact=True).last).to_contain_text("pick_up cup")
        keys.type("2.5")
        may_run.clear()
        keys.press("Enter")
        user.is_told("Changed cup")
        expect(user.field("heading")).to_have_value("-22.5")
        user.field("heading").fill("x")
        keys.press("Enter")
        user.is_told("heading takes one number")
        user.press("Discard")

        user.tab("Act")
        user.page.get_by_text("walk", exact=True).first.click()
        user.press("Start")
        user.field_in("walk", "speed").fill("0.")
        may_run.set()  # once the cup is in her hand, the offers change
        expect(user.page.get_by_text("As things stand").locator("visible=true").first).to_be_visible()
        keys.type("7")
        expect(user.field_in("walk", "speed")).to_have_value("0.7")
        user.field("Command").fill("drink cup")  # it is at the foot of the panel
        keys.press("Enter")
        user.is_told("ann cannot drink cup")

        user.tab("Type")
        user.choose("Change", "affordance pick_up")
        user.field("YAML").fill("[")
        keys.press("Control+Enter")
        expect(user.page.get_by_role("status")).not_to_contain_text("drink")
        expect(user.page.get_by_role("status")).to_be_in_viewport(ratio=0.99)

        user.tab("Clips")
        for query, answer in (("sad", "No clip matches 'sad'"), ("Morning_cup", "Clips found: 1")):
            user.field("Query").fill(query)
            keys.press("Enter")
            user.is_told(answer)
        user.field("Annotation").fill("happy")
        keys.press("Enter")
        user.shows("Added: emotional/happy")
        expect(user.page.get_by_role("note").filter(has_text="emotional/happy")).to_be_visible()
        user.page.evaluate(SOME_FRAMES)
        keys.type("ish")  # its part of the panel has been built again
        keys.press("Enter")
        user.is_told("Unknown word 'happyish'")
        expect(user.page.get_by_role("status")).not_to_contain_text("--")
