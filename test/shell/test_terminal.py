"""The shell on a pseudo-terminal."""

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pexpect
import pytest

import ahmss

AHMSS = str(Path(sys.executable).with_name("ahmss"))
CTRL_C, CTRL_D = "\x03", "\x04"
READY = "\x1b[?2004h"  # a prompt turns bracketed paste on as it starts to read


class Terminal:
    def __init__(self, child):
        self.child = child

    def sees(self, *texts):
        for text in texts:
            # A space may be drawn as a move of the cursor.
            self.child.expect(r"(?:\s|\x1b\[[\d;?]*[A-Za-z])+".join(map(re.escape, text.split())))

    def types(self, keys, *texts):
        self.child.send(keys)
        self.sees(*texts)

    def enters(self, line, *texts):
        """Waits for the next prompt too, since Ctrl-C and Ctrl-D mean other things before that."""
        self.types(f"{line}\r", *texts)
        self.child.expect_exact(READY)

    def status(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def terminal(tmp_path):
    @contextmanager
    def opened(*arguments):
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "XDG_DATA_HOME": str(tmp_path)}
        with pexpect.spawn(
            AHMSS,
            ["shell", *arguments],
            cwd=tmp_path,
            env=env,
            encoding="utf-8",
            dimensions=(50, 200),
            timeout=90,
        ) as child:
            child.delaybeforesend = None
            child.expect_exact(READY)
            yield Terminal(child)

    return opened


def test_the_papers_scenario_by_its_five_steps(terminal, tmp_path):
    with terminal("room") as user:
        user.enters("speed 100")
        user.enters("remove chair", "Removed chair")
        user.types("add cha\t", "ir")
        user.enters(" at=1.2,3.8 heading=315", "chair: chair at 1.2,3.8, heading 315")
        user.enters("door", "1 open", "close", "not now: it is so already")
        user.types("1\r", "amount", "[1]:")
        user.types("\r", "hand")
        user.types("\r", "Mix with")
        user.enters("", "done instructor: open door")
        user.enters("walk to=tv", "done instructor: walk to=tv")
        user.enters("turn_on tv", "done instructor: turn_on tv")
        user.enters("cup", "1 pick_up")
        user.types("pick_up\r", "hand")
        user.types("\r", "Mix with")
        user.types("floor\r", "1 walk", "Which:")
        user.types("1\r", "to (an object")
        user.types("si\t", "nk")
        user.types("\r", "speed (m/s) [1.3]:")
        user.types("\r", "heading")
        user.types("\r", "Mix with")
        user.enters("", "done instructor: walk to=sink")
        user.types("fill cup fr\t", "om=")
        user.types("\t", "tap")
        user.enters("", "done instructor: fill cup from=tap")
        user.enters("drink cup while walk to=chair", "instructor: drink cup while walk to=chair")
        user.enters("sit chair", "done instructor: sit chair")
        user.enters("save mine.yaml", "Wrote mine.yaml")
        user.types(CTRL_D)
        assert user.status() == 0

    saved, shipped = (ahmss.load(each).scripts["instructor"] for each in (tmp_path / "mine.yaml", "room"))
    assert [line.text for line in saved] == [line.text for line in shipped]
    assert (tmp_path / "mine.yaml").read_text().startswith("# The room of Ishii")
    output, status = pexpect.run(
        f"{AHMSS} run mine.yaml --rate 5", cwd=tmp_path, withexitstatus=True, timeout=90
    )
    assert (status, output.count(b" done ")) == (0, 9)


def test_the_transcript_in_the_docs(terminal, tmp_path):
    page = (Path(__file__).parents[2] / "docs/reference/command-line.md").read_text()
    lines = page.partition("$ ahmss shell\n")[2].partition("```")[0].splitlines()
    with terminal() as user:
        for line in lines:
            if typed := re.fullmatch(r"(\w+>|  \w.*\]:) ?(.*)", line):
                user.sees(typed[1])
                user.types(f"{typed[2]}\r")
            elif line != "...":
                user.sees(line)
        assert user.status() == 0
    assert ahmss.run(tmp_path / "fetch.yaml", rate=5).frames[-1].people["ann"].hand_carrying("cup") == "left"


def test_joining_cancelling_and_leaving_unsaved(terminal, tmp_path):
    (tmp_path / "theirs.yaml").write_text("format: 1  # precious")
    with terminal() as user:
        user.enters("add person ann at=0,0", "ann: person")
        user.enters("wlak to=1,1", "Did you mean 'walk'?")
        user.enters("walk to=90,0", "ann: walk to=90,0")
        user.enters("while wave to=9,9 seconds=60", "ann: wave to=9,9")
        user.enters("status", "doing walk to=90,0", "doing wave")
        user.types(CTRL_C, "cancelled ann: walk to=90,0")
        user.types("save theirs.yaml\r", "Replace it?")
        user.enters("", "Nothing was saved")
        user.enters("quit", "not saved")
        user.types(CTRL_D)
        assert user.status() == 0
    assert (tmp_path / "theirs.yaml").read_text() == "format: 1  # precious"
    assert "+walk to=90,0" in (tmp_path / "ahmss" / "shell_history").read_text()
