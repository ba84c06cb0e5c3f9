"""What hides a person fades, and the view can be that of any camera."""

import pytest
from playwright.sync_api import expect
from scenes import scene
from visitor import SOME_FRAMES, Visitor

import ahmss
import ahmss.studio
from ahmss_core.scene.cameras import project

# The view starts from the south-east, so the fridge hides ann, and the table only bob's legs.
FURNITURE = {"fridge": {"type": "fridge", "at": [0.3, -0.65]}, "table": {"type": "table", "at": [2.3, -0.8]}}
FADED = """places => {
    const nodes = Object.entries(window.__viserMutable?.nodeRefFromName ?? {});
    const opacities = ([x, y]) => nodes
        .filter(([name, node]) => name && node && Math.hypot(node.position.x - x, node.position.y - y) < 0.01)
        .flatMap(([, node]) => node.children.filter(each => each.isMesh).map(each => each.material.opacity));
    return places.every(([place, wanted]) =>
        opacities(place).length && opacities(place).some(each => each < 0.3) === wanted);
}"""
ON_SCREEN = """point => {
    const {camera, canvas, nodeRefFromName} = window.__viserMutable, box = canvas.getBoundingClientRect();
    const {x, y} = nodeRefFromName[""].localToWorld(camera.position.clone().fromArray(point)).project(camera);
    return [box.x + (1 + x) / 2 * box.width, box.y + (1 - y) / 2 * box.height];
}"""
IS_AT = f"""([point, across, down]) => {{
    const frame = document.querySelector("[role=img][aria-label$=picture]")?.getBoundingClientRect();
    const [x, y] = ({ON_SCREEN})(point);
    return frame && Math.hypot(frame.x + across * frame.width - x, frame.y + down * frame.width - y) < 2;
}}"""


def fridge_fades_until_the_view_is_turned(page):
    fridge, table = (each["at"] for each in FURNITURE.values())
    page.wait_for_function(FADED, arg=[(fridge, True), (table, False)])
    height = page.locator("canvas").first.bounding_box()["height"]
    page.mouse.move(20, 0.55 * height)
    page.mouse.down()
    page.mouse.move(20 + height / 2, 0.55 * height, steps=2)  # half a turn
    page.mouse.up()
    page.wait_for_function(FADED, arg=[(fridge, False), (table, False)])


def test_what_hides_a_person_fades_in_the_exported_page(browser, tmp_path):
    path = scene(tmp_path, FURNITURE, ann={"at": [0, 0], "script": ["wait seconds=1"]}, bob={"at": [2, 0]})
    (page,) = ahmss.run(path, rate=10).save(tmp_path / "kitchen.html")
    fridge_fades_until_the_view_is_turned(Visitor(browser, page.as_uri(), (500, 400), offline=True).page)


def test_what_hides_a_person_fades_in_the_studio_and_cameras_can_be_looked_through(browser, tmp_path):
    cameras = {
        "corner": {
            "type": "camera",
            "attached_to": "floor",
            "offset": [3, 3, 2],
            "rpy": [10, 20, 225],
            "fov": 50,
        },
        "tug": {"type": "robot", "at": [-1, 1.5], "path": [[-0.5, 1.6]]},
        "rider": {"type": "camera", "attached_to": "tug", "offset": [0.2, 0, 0.8]},
        "glasses": {"type": "camera", "attached_to": "ann.head", "fov": 100, "pixels": [300, 400]},
    }
    path = scene(
        tmp_path, FURNITURE | cameras, ann={"at": [0, 0], "script": ["walk to=0.3,0.8"]}, bob={"at": [2, 0]}
    )
    run, point = ahmss.run(path, rate=30), [1.5, 1.5, 1.2]
    with ahmss.studio.edit(path, 0) as opened:
        user = Visitor(browser, opened.url, (1000, 600))
        page, picture = user.page, user.page.get_by_label("The camera's picture")
        fridge_fades_until_the_view_is_turned(page)

        def shows_as(world, camera):
            """Wait until a point is drawn where the camera's picture has it."""
            (column, row), width = (
                project(world, camera, point)[0] + 0.5,
                world.scene.cameras[camera].pixels[0],
            )
            page.wait_for_function(IS_AT, arg=[point, column / width, row / width])

        page.evaluate(SOME_FRAMES)
        free_view = page.evaluate(ON_SCREEN, point)
        user.tab("View")
        user.choose("Look through", "corner")
        shows_as(run.frames[0], "corner")
        user.choose("Look through", "glasses")
        shows_as(run.frames[0], "glasses")
        user.press("Play / pause")
        shows_as(run.frames[-1], "glasses")
        user.choose("Look through", "rider")
        shows_as(run.frames[-1], "rider")

        page.mouse.click(300, 200)
        user.is_told("Press Esc to click in the free view")
        page.keyboard.press("Escape")
        expect(picture).to_have_count(0)
        page.evaluate(SOME_FRAMES)
        assert page.evaluate(ON_SCREEN, point) == pytest.approx(free_view, abs=2)
