import re

from manual.pages import ROOT, blocks
from playwright.sync_api import expect
from visitor import Visitor, studio


def test_the_steps_in_the_studio_add_a_plain_last_line(browser, tmp_path):
    scenario, path = blocks(ROOT / "docs/tutorial.md", "yaml")[-1], tmp_path / "kitchen.yaml"
    path.write_text(scenario)
    with studio(tmp_path, path.name) as url:
        user = Visitor(browser, url)
        expect(user.page.get_by_title(re.compile(r"sit chair\s.*done"))).to_be_visible()
        user.press("End")
        user.choose("Selected", "cup")
        user.shows("Stand it on a free spot")
        user.choose("onto", "table")
        user.press("Run")
        user.is_told("sam: put_down cup onto=table")
        user.press("Save")
        user.is_told("Saved")
    assert path.read_text() == f"{scenario}      - put_down cup onto=table\n"
