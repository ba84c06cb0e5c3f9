"""The manual's blocks that are marked `ros` run, on the graphs that their pages launch."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from manual.pages import PAGES, ROOT, code_blocks
from manual.reader import PATIENCE, Reader, assert_reads_as, transcript
from running import processes, start

ROS2 = shutil.which("ros2")
KEEPS_RUNNING = ("ros2 launch ", "ros2 run ")
# `ros2` exits with 0 after a refusal too, and a launch goes on when most of its nodes fail.
TROUBLE = r"Traceback|\[ERROR\] \[\d|process has died|success=False|accepted=False|status: (ABORTED|CANCELED)"


def pages_with(*languages):
    def has_one(page):
        return any(each.mark == "ros" and each.language in languages for each in code_blocks(page))

    return pytest.mark.parametrize("page", [*filter(has_one, PAGES)], ids=lambda page: page.name)


def ros_blocks(page, folder):
    """Yield the blocks that need a graph, and follow the others as they come."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for block in code_blocks(page):
        if block.mark == "ros":
            yield block
        elif block.mark != "install":
            Reader(folder).follow(block)


def typed(graph, line):
    path = os.pathsep.join([str(Path(sys.executable).parent), graph.bed.env["PATH"]])
    return graph.start("bash", "-c", f"exec {line}", name="shell", env={"PATH": path})


def run_python(graph, text):
    graph.start(graph.bed.python, "-c", text, name="example").finish(timeout=PATIENCE)


def wait_until_ready(process, line):
    for node, sign in {"main": "launch", "prediction": "predict"}.items():
        if sign in line:
            process.wait_for(rf"{node}\]: ready", timeout=PATIENCE)


@pytest.mark.skipif(ROS2 is None, reason="the ros2 program is not on PATH")
@pages_with("sh", "console", "python")
def test_a_reader_with_ros_gets_through(graph, page):
    """What is launched has a terminal of its own, until the next launch takes its place."""
    launched = None
    try:
        for block in ros_blocks(page, graph.folder):
            if block.language == "python":
                run_python(graph, block.text)
            elif block.language == "console":
                for line, expected in transcript(block.text):
                    assert_reads_as(typed(graph, line).finish(timeout=PATIENCE), expected)
            else:
                for line in block.text.replace("\\\n", "").splitlines():
                    if not line.startswith(KEEPS_RUNNING):
                        typed(graph, line).finish(timeout=PATIENCE)
                        continue
                    assert launched is None or launched.stop(timeout=60) == 0
                    wait_until_ready(launched := typed(graph, line), line)
        assert launched is None or launched.running
        assert not re.search(TROUBLE, graph.logs())
    finally:
        graph.start(ROS2, "daemon", "stop").wait()


@pytest.mark.skipif(ROS2 is not None, reason="the test above runs these too")
@pages_with("python")
def test_the_python_blocks_run_without_the_ros2_program(graph, page):
    """The nodes of the page's first launch are started one by one, at a rate that emulation can keep."""
    nodes = {}
    for block in ros_blocks(page, graph.folder):
        if block.language == "python":
            run_python(graph, block.text)
        elif not nodes and (launch := re.search("scenario.launch.py (.*)", block.text)):
            given = dict(word.split(":=") for word in launch[1].split())
            described = processes(**given | {"rate": 5, "roles": "server,algorithms,main"})
            nodes = {name: start(graph, each) for name, each in described.items()}
            wait_until_ready(nodes["main"], launch[0])
    assert not re.search(TROUBLE, graph.logs())
