from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from scenes import at_desk, scene
from visitor import SOME_FRAMES, Visitor

import ahmss
from ahmss_core.runs.recording import CHUNK_FRAMES
from ahmss_viz.browser.views import overview

NAME = "</script><b>ann"
CLOCK = "input[inputmode=decimal]"
SHOWN = """() => {
    const shown = {bones: [], meshes: []};
    for (const node of Object.values(window.__viserMutable.nodeRefFromName)) {
        for (const child of node?.visible ? node.children : []) {
            if (child.isBone) shown.bones.push(child.position.toArray());
            else if (child.isMesh && !child.isSkinnedMesh) shown.meshes.push(node.position.toArray());
        }
    }
    return shown;
}"""


def pause(page):
    """A running clock rewrites its field, so that what is typed there may be appended to the old time."""
    page.locator("button:has(.tabler-icon-player-pause-filled)").click()
    expect(page.locator("button:has(.tabler-icon-player-play-filled)")).to_be_visible()
    page.evaluate(SOME_FRAMES)


def seek(page, seconds):
    """One seek must be enough."""
    page.locator(CLOCK).first.fill(f"{seconds:.3f}")
    expect(page.locator("canvas").first).to_have_css("opacity", "1")
    page.evaluate(SOME_FRAMES)


def test_the_page_plays_offline(browser, tmp_path):
    run = ahmss.run(scene(tmp_path, **{NAME: {"at": [-1.5, 0], "script": ["walk to=1.5,0"]}}), rate=30)
    (path,) = run.save(tmp_path / "a walk.html")
    user = Visitor(browser, path.as_uri(), size=(800, 500), sharpness=0.5, offline=True)
    page, camera = user.page, overview(run.frames)
    assert page.title() == "a walk"

    expect(page.locator(CLOCK).first).not_to_have_value("0.0")
    # It loops, and must live through that.
    page.wait_for_timeout(1000 * run.times[-1] + 1000)
    pause(page)

    def is_there(frame):
        """Whether the floor is hidden where the person's belly is on that frame."""
        x, y = map(round, user.pixel(camera, run.joints(NAME).point("spine2")[frame]))
        picture = np.asarray(Image.open(BytesIO(page.screenshot())).convert("RGB"))
        return np.ptp(picture[y, x]) > 30 or picture[y, x].max() < 150

    for frame, other in ((-4, 3), (3, -4), (-4, 3)):
        seek(page, run.times[frame])
        assert is_there(frame) and not is_there(other)
    assert all(each.startswith((path.as_uri(), "blob:", "data:")) for each in user.requests)


def test_after_any_seek_each_joint_and_the_cup_are_where_the_run_has_them(browser, tmp_path):
    run = ahmss.run(at_desk(tmp_path, "wait seconds=17", "pick_up cup", "walk to=0,2"), rate=30)
    (path,) = run.save(tmp_path / "long.html")
    page = Visitor(browser, path.as_uri(), size=(400, 300), offline=True).page
    wrists, (cups, _) = run.joints("ann").point("right_wrist"), run.poses("cup")
    pause(page)
    for frame in (len(run.frames) - 20, 5, CHUNK_FRAMES + 40):
        seek(page, run.times[frame] + 0.01)
        shown = page.evaluate(SHOWN)
        for kind, wanted in (("bones", wrists[frame]), ("meshes", cups[frame])):
            assert np.linalg.norm(shown[kind] - wanted, axis=1).min() < 0.001
