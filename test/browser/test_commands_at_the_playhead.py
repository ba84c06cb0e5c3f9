"""Commands act at the playhead, long work holds nothing up, and the timeline and Script tell the truth."""

import re

import pytest
from playwright.sync_api import expect
from scenes import write
from visitor import Visitor, studio

import ahmss
from ahmss_core.formats.scenarios.draft import Draft

SIZE = 1280, 720
DESK = """
    objects:
      table: {type: table, at: [1, 0.5]}
      cup: {type: cup, rests_on: table, at: [0.75, 0.3]}
"""
# The page is slow to send a widget's value, so that the times of a playing run cross it on the way.
SLOW_TO_SEND = """() => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (data, ...rest) {
    const until = Date.now() + (data?.message?.type === "GuiUpdateMessage" ? 900 : 0);
    while (Date.now() < until);
    post.call(this, data, ...rest);
  };
}"""


def room(folder, humans):
    return write(folder / "room.yaml", f"\n    format: 1{humans}{DESK}")


def command(user, text):
    user.field("Command").fill(text)
    user.press("Run the command")


def time_box(user):
    return user.page.locator(".mantine-NumberInput-input")


def bar(user, hint):
    return user.page.get_by_label("Timeline", exact=True).get_by_title(re.compile(hint, re.DOTALL)).first


def seek(user, hint, time):
    """Click a bar. Its place is not waited for, since the run may still be growing."""
    bar(user, hint).dispatch_event("pointerdown", {"button": 0})
    expect(time_box(user)).to_have_value(time)


def test_someone_in_an_endless_loop_acts_at_the_playhead_with_the_offers_of_that_moment(browser, tmp_path):
    path = room(
        tmp_path,
        """
    duration: 15
    humans:
      bob:
        at: [0, 1]
        script:
          - repeat: forever
            steps: [wait seconds=1.5, wait seconds=5]
      ann:
        at: [0, -0.3]
        script: [wait seconds=8, pick_up cup, wait seconds=0.7]""",
    )
    with studio(tmp_path, "room.yaml") as url:
        user = Visitor(browser, url, SIZE)
        user.choose("Selected", "cup")
        bar(user, "seconds=0.7").wait_for()
        user.press("End")
        user.shows("As things stand: someone else is holding cup")
        seek(user, "seconds=5", "1.5")
        expect(user.page.get_by_text("someone else is holding cup")).to_have_count(0)

        user.press("Run")
        user.is_told("bob: pick_up cup")
        user.is_told("But now ann cannot pick_up cup at 8.0 s: someone else is holding cup")
        expect(bar(user, "seconds=0.7.*skipped")).to_be_visible()
        user.shows("Skipped after that: wait")
        user.press("Undo")
        user.is_told("Undone")
        expect(bar(user, "seconds=0.7.*done")).to_be_visible()

        time_box(user).fill("2.5")
        command(user, "wave ann")
        user.is_told("It interrupts wait, which is taken up again afterwards")
        user.press("Save")
        user.is_told("Saved")
        hints = {each.command: each for each in ahmss.run(path, rate=5).actions}
        wave = hints["wave ann"]
        expect(bar(user, rf"wave ann.{wave.start:.1f} to {wave.end:.1f} s, done")).to_be_visible()

    assert Draft.read(path).steps_of("bob")[1:] == [{"at": "2.5", "do": "wave ann"}]
    assert (wave.start, hints["pick_up cup"].status) == (pytest.approx(2.5, abs=0.5), "done")


def test_a_click_on_the_slider_during_play_is_not_undone(browser, tmp_path):
    room(tmp_path, "\n    humans:\n      ann: {at: [-1, 0], script: [wait seconds=40]}")
    with studio(tmp_path, "room.yaml") as url:
        user = Visitor(browser, url, SIZE)
        expect(user.page.get_by_role("slider")).to_have_attribute("aria-valuemax", re.compile(r"^40\.[4-9]"))
        user.choose("Speed", "0.1\N{MULTIPLICATION SIGN}")
        user.press("Start")
        expect(time_box(user)).not_to_have_value("0")
        user.page.evaluate(SLOW_TO_SEND)
        user.page.locator(".mantine-Slider-trackContainer").click()  # in its middle
        user.press("Undo")
        user.is_told("nothing to undo")  # so all that was sent before has arrived
        expect(time_box(user)).to_have_value(re.compile(r"^20\b"))


def test_long_commands_make_a_plain_script_and_a_run_that_can_be_read_and_never_freeze(browser, tmp_path):
    path = room(tmp_path, "\n    humans:\n      ann:\n        at: [-1, 0]")
    with studio(tmp_path, "room.yaml") as url:
        user = Visitor(browser, url, SIZE)
        command(user, "steer")
        user.is_told("ann cannot steer: it needs a live velocity")

        for text in ("wait seconds=100", "wait seconds=4", "wait seconds=3600"):
            command(user, text)
            user.is_told(f"ann: {text}")
        command(user, "crouch")  # which comes after an hour
        user.is_told("Undo stops this")
        user.press("Undo")
        user.is_told("Stopped")
        user.press("Save")
        user.is_told("Saved")

        time_box(user).fill("102")
        short = bar(user, "seconds=4")
        expect(short).to_be_visible()
        width = short.bounding_box()["width"]
        assert width > 50
        user.press("Zoom in")
        user.page.wait_for_function(
            "least => document.querySelector('[title^=\"wait seconds=4\"]').offsetWidth > least",
            arg=1.9 * width,
        )
        short.click()
        expect(time_box(user)).to_have_value("100")

    assert Draft.read(path).steps_of("ann") == ["wait seconds=100", "wait seconds=4", "wait seconds=3600"]


def test_a_script_keeps_its_comments_and_blocks_and_a_changed_grip_is_replayed(browser, tmp_path):
    path = room(tmp_path, "\n    humans:\n      ann: {at: [0, 0]}")
    typed = "# Get ready.\n- repeat: 2  # twice\n  steps:\n    - wait seconds=20\n"
    typed += "- pick_up cup\n- wait seconds=900"
    with studio(tmp_path, "room.yaml") as url:
        user = Visitor(browser, url, SIZE)
        user.tab("Script")
        user.field("Script").fill(typed)
        user.press("Apply and play")
        user.is_told("Changed the script of ann")
        user.press("Play / pause")

        user.choose("Selected", "cup")
        user.tab("Type")
        user.choose("Change", "grip side")
        height = user.field("at")
        height.fill(re.sub(r"[^ ]+$", "0.06", height.input_value()))
        user.press("Apply")
        user.is_told("Changed the grip side of cup. Replaying ann: pick_up cup")
        expect(bar(user, "pick_up cup")).to_be_visible()
        expect(time_box(user)).to_have_value(re.compile(r"^([4-9]\d|\d{3})"))
        user.press("Save")
        user.is_told("Saved")

    assert "".join(f"      {line}\n" for line in typed.splitlines()) in path.read_text()
