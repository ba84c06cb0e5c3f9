"""Each page's examples run from top to bottom, and print what the page shows.

Blocks that are marked `ros` are run in test/ros, and those marked `install` change the machine.
"""

import shutil

import pytest
from pages import PAGES, ROOT, code_blocks, spans
from reader import Reader


@pytest.mark.parametrize("page", [each for each in PAGES if code_blocks(each)], ids=lambda page: page.name)
def test_a_reader_gets_through(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    reader = Reader(tmp_path)
    for block in code_blocks(page):
        assert not block.file_name or block.file_name in spans(page), "the text does not name the file"
        if block.mark not in ("ros", "install"):
            reader.follow(block)
