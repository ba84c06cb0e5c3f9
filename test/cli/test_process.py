"""The command as a process: signals, whenever they come, and a terminal with few letters."""

import subprocess
import sys

from scenes import scene

import ahmss

EARLY = "sys.meta_path.insert(0, type('A', (), {'find_spec': lambda *_: signal.raise_signal(signal.SIGINT)}))"
WHILE_WRITING = "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)"


def ended(trap, *arguments):
    program = f"import os, signal, sys; from ahmss.__main__ import main; {trap}; main()"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    return done.returncode, done.stderr


def test_ctrl_c_while_it_loads():
    handled = "signal.signal(signal.SIGINT, signal.default_int_handler)"  # a background job ignores it
    assert ended(f"{handled}; {EARLY}", "--help") == (130, "")


def test_sigterm_while_it_writes_leaves_the_older_file_and_nothing_else(tmp_path):
    path, out = scene(tmp_path), tmp_path / "run.npz"
    ahmss.run(path, rate=1).save(out)
    older = out.read_bytes()
    assert ended(WHILE_WRITING, "run", path, "--out", out) == (143, "")
    assert set(tmp_path.iterdir()) == {path, out} and out.read_bytes() == older


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    path = scene(tmp_path, {"\N{CYRILLIC CAPITAL LETTER ZHE}": {"type": "chair", "at": [0, 0]}})
    done = subprocess.run([sys.executable, "-m", "ahmss", "actions", path], capture_output=True)
    assert done.returncode == 0 and rb"sit \u0416" in done.stdout


def test_sigterm_inside_an_algorithm_ends_the_run(tmp_path):
    trap = "from ahmss_algorithms.plugins.walk import Walk; "
    trap += "Walk.plan = lambda *_: signal.raise_signal(signal.SIGTERM)"
    assert ended(trap, "run", scene(tmp_path, ann={"at": [0, 0], "script": ["walk to=1,0"]})) == (143, "")
