import sys

import pytest

from ahmss.cli import app


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `ahmss` in an empty folder. Gives the exit status, the output and the errors."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["ahmss", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            app.main()
        return ended.value.code, *capsys.readouterr()

    return run
