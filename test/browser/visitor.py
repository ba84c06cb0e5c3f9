"""Someone at the studio in a real browser."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]
SOME_FRAMES = "async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }"
PATIENCE = 90_000  # ms; frames are drawn in software


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        expect.set_options(timeout=PATIENCE)
        yield browser
        browser.close()


@contextmanager
def studio(folder, *arguments, port=0):
    """Run the command, and yield its address."""
    command = [Path(sys.executable).with_name("ahmss"), "studio", *arguments, "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGTERM)


class Visitor:
    def __init__(self, browser, url, size=(1200, 800), sharpness=0.2, offline=False):
        """`sharpness` is that of the 3D view, whose cost goes by its pixels."""
        self.page = page = browser.new_page(viewport={"width": size[0], "height": size[1]}, offline=offline)
        self.requests = []
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(f"{url}{'&' if '?' in url else '?'}fixedDpr={sharpness}")
        page.locator(".mantine-Notification-closeButton").click()  # it warns of software rendering

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first.click()

    def field(self, label):
        """viser does not tie every label to its input."""
        text = self.page.locator("label:visible", has_text=re.compile(f"^{re.escape(label)}$")).first
        return text.locator("xpath=following::*[self::input or self::textarea][1]")

    def field_in(self, folder, label):
        """Folders open one by one, so the first label to be seen need not be that of the first folder."""
        after_title = f"xpath=//*[text()='{folder}']/following::label[text()='{label}'][1]"
        return self.page.locator(f"{after_title}/following::input[1]").first

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def is_told(self, text):
        """Wait for a message, all of which must be in the window."""
        expect(self.page.get_by_role("status")).to_contain_text(text)
        expect(self.page.get_by_role("status")).to_be_in_viewport(ratio=0.99)

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def pixel(self, camera, point):
        box = self.page.locator("canvas").first.bounding_box()
        column, row, depth = camera.projection((box["width"], box["height"])) @ (np.array(point) - camera.eye)
        return box["x"] + column / depth, box["y"] + row / depth

    def click(self, camera, point):
        self.page.mouse.click(*self.pixel(camera, point))

    def drag(self, camera, start, end):
        mouse = self.page.mouse
        for move in (
            lambda: mouse.move(*self.pixel(camera, start)),
            mouse.down,
            lambda: mouse.move(*self.pixel(camera, end), steps=2),
            mouse.up,
        ):
            self.page.evaluate(SOME_FRAMES)  # so that the 3D view has caught up with the panels
            move()

    def add(self, kind, id, camera, *points):
        self.choose("What", kind)
        self.press("Place it")
        for point in points:
            self.is_told(f"Click where {id} goes")
            self.click(camera, point)
        self.is_told(f"Added {id}.")
