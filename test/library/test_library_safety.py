"""Kills, races, and databases that are not ours."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import mariadb_server
import numpy as np
import pytest
from made_up import contents, motion, names, refused, sql, stock, written

from ahmss_core.body.motion import MotionRequest
from ahmss_motions.library import Library, database
from ahmss_motions.library import location as locating


@contextmanager
def writer(*arguments):
    command = [sys.executable, str(Path(__file__).with_name("writer_process.py")), *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "waiting\n"
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("name", ["new", "kept"])
def test_a_writer_killed_in_the_middle_of_a_clip_loses_nothing(library, location, name):
    stock(library, kept=["sad"])
    before = contents(location)
    with writer(location, "stall_in_clip", name) as process:
        if "://" not in location:
            assert Path(location).stat().st_size > 2_000_000, "the file should be half written"
    assert process.returncode == -signal.SIGKILL
    assert names(library.entries()) == ["kept"]
    assert contents(location) == before
    stock(library, new=["happy"])
    assert names(library.search("emotional")) == ["kept", "new"]


def test_a_library_whose_maker_was_killed_is_finished_by_the_next_writer(library, location):
    with writer(location, "stall_in_creation", "a"):
        pass
    assert "there is no motion library" in refused(library.entries)
    stock(library, b=["happy"])
    assert names(library.search("happy")) == ["b"]


def test_two_writers_create_one_library_and_fill_it_at_once(library, location):
    shares = [[f"{who}{number}" for number in range(8)] for who in "ab"]
    with writer(location, "race", "both", *shares[0]) as a, writer(location, "race", "both", *shares[1]) as b:
        for process in (a, b):
            process.stdin.close()
        assert (a.wait(60), b.wait(60)) == (0, 0)
    assert names(library.entries()) == sorted(["both", *shares[0], *shares[1]])
    for name in names(library.entries()):
        assert written(library, name) == ["emotional/happy", f"string:{name}"]
        np.testing.assert_allclose(library.motion(name).postures, motion(300).postures, atol=1e-11)
    assert sql(location, "SELECT COUNT(*) FROM characters") == [(1,)]


def test_a_writer_that_waits_too_long_for_its_turn_says_so(library, location, monkeypatch):
    stock(library, a=["sad"])
    monkeypatch.setattr(database, "PATIENCE", 0)
    with database.Database(locating.locate(location)).writing():
        assert names(library.search("sad")) == ["a"]
        assert "lock" in refused(library.annotate, "a", "happy").lower()
    assert written(library, "a") == ["emotional/sad"]


def every_refusal(library, *, creating=True):
    calls = [(library.entries,), (library.search, "happy"), (library.annotate, "a", "sad")]
    calls += [(library.excerpt, MotionRequest(name="a")), (library.remove, "a"), (library.vocabulary,)]
    if creating:
        calls += [(library.add, "b", motion()), (library.extend_vocabulary, "a/b")]
    [message] = {refused(*call) for call in calls}
    return message


def test_a_newer_schema_is_refused_untouched(library, location):
    stock(library, a=["happy"])
    sql(location, "UPDATE ahmss_library SET version = 2")
    before = contents(location)
    assert "schema version 2, and this AHMSS reads version 1" in every_refusal(library)
    assert contents(location) == before


def test_another_programs_database_is_refused_untouched(library, location):
    sql(location, "CREATE TABLE clips (title TEXT)")
    assert "is not a motion library" in every_refusal(library)
    assert contents(location) == {"clips": []}


@pytest.mark.parametrize("content", [b"x", b"HIERARCHY\n" * 500], ids=["one byte", "text"])
def test_a_file_that_is_no_database_is_refused_untouched(tmp_path, content):
    (tmp_path / "a.bvh").write_bytes(content)
    assert "not a database" in every_refusal(Library(tmp_path / "a.bvh"))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


def test_only_storing_creates_a_library(library, location, tmp_path):
    assert "there is no motion library here" in every_refusal(library, creating=False)
    assert list(tmp_path.iterdir()) == []
    assert contents(location) == {}


def test_a_mistyped_path_is_an_error_and_makes_no_folder(tmp_path):
    assert "there is no folder" in refused(Library(tmp_path / "no" / "a.db").add, "a", motion())
    assert "a motion library is a file" in every_refusal(Library(tmp_path))
    assert "too long" in every_refusal(Library(tmp_path / ("n" * 300)))
    assert "a path or a URL" in refused(Library, "")
    assert list(tmp_path.iterdir()) == []


def test_the_location_is_what_is_given_or_the_variable_or_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(locating, "user_data_path", lambda name, **_: tmp_path / "share" / name)
    monkeypatch.setenv("AHMSS_LIBRARY", f"sqlite:///{tmp_path}/variable.db")
    stock(Library(), a=[])
    stock(Library(tmp_path / "given.db"), b=[])
    monkeypatch.delenv("AHMSS_LIBRARY")
    assert (Library().entries(), Library().search("happy")) == ([], [])
    assert "It is empty" in refused(Library().annotate, "c", "happy")
    assert not (tmp_path / "share").exists()
    stock(Library(), c=[])
    files = ("variable.db", "given.db", "share/ahmss/motions.db")
    assert [names(Library(tmp_path / file).entries()) for file in files] == [["a"], ["b"], ["c"]]


def test_a_server_that_cannot_be_used_is_a_clear_error_without_the_password(server_url, mariadb_port):
    problems = {
        server_url: "there is no motion library",
        server_url + "x": "Unknown database",
        server_url.replace("s3cret", "s3cret2"): "Access denied",
        server_url.replace(f":{mariadb_port}/", f":{mariadb_server.free_port()}/"): "Can't connect",
        server_url + "?passwd=s3cret&colour=red": "cannot connect with this URL",
        server_url.replace("s3cret", "a@s3cret"): "as %40",
        server_url.replace("://", ":/"): "mysql://USER:PASSWORD@HOST",
        server_url.replace("@", ""): "mysql://USER:PASSWORD@HOST",
        server_url.replace("mysql", "postgresql"): "mysql://USER:PASSWORD@HOST",
        server_url.rpartition("/")[0]: "/DATABASE",
    }
    for url, problem in problems.items():
        message = refused(lambda url=url: Library(url).entries())
        assert problem in message
        assert "s3cret" not in message
    stock(Library(server_url.replace("mysql:", "mariadb:")), a=[])
    assert names(Library(server_url).entries()) == ["a"]


def test_a_missing_driver_says_what_to_install(server_url, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert "-m pip install pymysql" in every_refusal(Library(server_url))
