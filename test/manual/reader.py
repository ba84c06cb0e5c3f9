"""Someone who follows a page of the manual, block by block, in a folder of their own."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import ahmss

PATIENCE = 600  # seconds for one command
DECIMAL = r"-?\d+\.\d+"


class Reader:
    def __init__(self, folder):
        self.folder = folder
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}

    def follow(self, block):
        if block.file_name:
            (self.folder / block.file_name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / block.file_name).write_text(block.text, encoding="utf-8")
        elif block.language == "yaml":
            path = self.folder / "example.yaml"
            has_format = re.search("^format:", block.text, re.MULTILINE)
            path.write_text(block.text if has_format else f"format: 1\n{block.text}", encoding="utf-8")
            ahmss.start(path)  # which also checks each command
        elif block.language == "python":
            self.succeed(shlex.join(["python", "-c", block.text]))
        elif block.language == "sh":
            for line in block.text.replace("\\\n", "").splitlines():
                self.succeed(line)
        elif block.language == "console":
            for command, expected in transcript(block.text):
                assert_reads_as(self.run(command).stdout, expected)
        else:
            assert block.language in ("text", "mermaid"), f"nothing runs a block of {block.language!r}"

    def succeed(self, command):
        done = self.run(command)
        assert done.returncode == 0, f"{command}\n{done.stdout}"

    def run(self, command):
        options = {"cwd": self.folder, "env": self.environment, "text": True, "stdin": subprocess.DEVNULL}
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        if not command.startswith("ahmss studio"):
            return subprocess.run(["bash", "-ec", command], check=False, timeout=PATIENCE, **options)
        with subprocess.Popen(["bash", "-c", f"exec {command}"], **options) as studio:
            printed = studio.stdout.readline() + studio.stdout.readline()
            studio.terminate()
        return subprocess.CompletedProcess(command, int("http://" not in printed), printed)


def transcript(text):
    """Yield each command of a console block, with the output that is shown below it."""
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, output = entry.partition("\n")
        yield command, output


def assert_reads_as(printed, expected):
    """`...` stands for anything, and decimals may differ a little, as they do between processors."""
    printed, expected = " ".join(printed.split()), " ".join(expected.split())
    pieces = [re.split(DECIMAL, piece.strip()) for piece in expected.split("...")]
    pattern = ".*?".join(f"({DECIMAL})".join(map(re.escape, piece)) for piece in pieces)
    found = re.fullmatch(pattern, printed)
    assert found, f"printed:\n{printed}\nbut the page shows:\n{expected}"
    for number, shown in zip(found.groups(), re.findall(DECIMAL, expected), strict=True):
        last_digit = 10.0 ** -len(shown.partition(".")[2])
        assert float(number) == pytest.approx(float(shown), rel=0.05, abs=1.5 * last_digit), printed
