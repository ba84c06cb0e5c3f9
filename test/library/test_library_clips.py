"""Names, text, replacing and removing."""

from dataclasses import replace

import numpy as np
import pytest
from made_up import contents, motion, names, refused, sql, stock, written

from ahmss_main.commands.grammar import parse
from ahmss_motions.library import Annotation, Link
from ahmss_motions.library.names import checked_name, usable_name


def test_names_differ_by_case_accent_and_emoji_and_sort_by_code_point(library):
    given = ["walk", "Walk", "wälk", "😀", "😁", "007", "7", "it's;--", "w%", "ß", "ss", "歩" * 100]
    for number, name in enumerate(given):
        library.add(name, motion(number + 1), "happy")
    assert names(library.entries()) == names(library.search("happy")) == sorted(given)
    assert [library.entry(name).frames for name in given] == list(range(1, len(given) + 1))
    assert library.entry("wa\N{COMBINING DIAERESIS}lk").name == "wälk"
    for missing in ("walk ", "WALK", "w_lk", "\udcff", ""):
        assert "there is no clip" in refused(library.entry, missing)


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("Happy Walk (1)", "Happy_Walk_1"),
        ("05_20", "05_20"),
        ("take.2-b", "take.2-b"),
        ("a=b, c", "a_b_c"),
        ("-x", "x"),
        ("$self", "self"),
        ("caf\udce9\n1", "caf_1"),
        (" ", "clip"),
        ("n" * 200, "n" * 100),
    ],
    ids=lambda text: ascii(text[:14]),
)
def test_any_stem_gives_a_name_that_a_script_can_say(stem, name):
    assert checked_name(usable_name(stem)) == name
    assert parse(f"play clip={name} while wait")[0].arguments == {"clip": name}
    if stem != name:
        assert f"Try '{name}'" in refused(checked_name, stem)


def test_text_stays_text(library):
    texts = ["007", "1e3", "a:1", "null", " both ends ", "'); DROP TABLE clips; --", "%s \\ :x", "😀" * 1000]
    stock(library, a=[Link("action", "wave", text) for text in texts])
    assert [each.links[0].description for each in library.annotations("a")] == texts
    assert "at most 1000 characters" in refused(library.annotate, "a", "wave:" + "x" * 1001)
    assert "control character" in refused(library.annotate, "a", "wave:a\0b")


def test_a_name_is_overwritten_only_on_request_and_the_users_annotations_stay(library, location):
    def measured(speed):
        return [Annotation((Link("measure", "speed", value=speed),), computed=True)]

    library.add("a", motion(600), measured(1))
    library.annotate("a", "happy", start=1, end=2)
    before = contents(location)
    assert "--replace" in refused(library.add, "a", motion(5))
    assert "unknown word" in refused(library.add, "a", motion(5), "hapy", replace=True)
    assert contents(location) == before
    entry = library.add("a", motion(30, stature=1.5), measured(2), origin="captured", replace=True)
    assert (entry.frames, entry.stature, entry.origin) == (30, 1.5, "captured")
    assert written(library, "a") == ["emotional/happy > time_sequence:1..2", "measure/speed:2"]
    assert [len(contents(location)[table]) for table in ("characters", "frames")] == [1, 1]


def test_removing_takes_all_of_a_clip_or_with_an_unknown_name_nothing(library, location):
    stock(library, a=["happy"], b=["sad"])
    assert "there is no clip 'c'" in refused(library.remove, "a", "c")
    assert names(library.entries()) == ["a", "b"]
    library.remove("a", "b", "a")
    assert {table for table, rows in contents(location).items() if rows} == {
        "ahmss_library",
        "annotation_types",
    }


def test_an_annotation_is_stored_once_and_removed_with_its_chain(library, location):
    stock(library, a=["happy,sad", "wave:high", "happy"], b=["wave"])
    for start in (1, 1, 2):
        library.annotate("a", "wave", start=start, end=3, parts=["head"])
    assert len(written(library, "a")) == 5
    assert "has no annotation emotional/fear" in refused(library.annotate, "a", "sad", "fear", remove=True)
    [gone] = library.annotate("a", "wave", start=2, end=3, remove=True)
    assert str(gone) == "action/wave > time_sequence:2..3 > head"
    assert len(library.annotate("a", "wave", remove=True)) == 2
    assert (written(library, "a"), written(library, "b")) == (
        ["emotional/happy", "emotional/sad"],
        ["action/wave"],
    )
    assert sql(location, "SELECT COUNT(*) FROM annotations") == [(3,)]
    assert "say what to annotate" in refused(library.annotate, "a", start=1)
    assert "at most 2000 annotations" in refused(
        library.annotate, "a", *(f"integer:{n}" for n in range(1999))
    )


def test_a_bad_motion_is_refused_before_a_library_is_made(library, location):
    good = motion()
    problems = {
        "must be finite": replace(good, postures=good.postures * np.nan),
        "1 to 1000000 frames": replace(good, postures=np.broadcast_to(good.postures[0], (1_000_001, 81))),
        "81 channels": replace(good, postures=good.postures[:, :9]),
        "must be positive": replace(good, rate=0.0),
        "no offset for pelvis": replace(good, offsets={}),
    }
    for problem, bad in problems.items():
        assert problem in refused(library.add, "a", bad)
    assert "unknown origin" in refused(library.add, "a", good, origin="mocap")
    assert contents(location) == {}
