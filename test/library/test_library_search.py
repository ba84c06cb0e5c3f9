"""Queries, and the excerpts that affordances get."""

import search
from made_up import motion, names, refused, stock

from ahmss_core.body.motion import BODY_PARTS, MotionRequest
from ahmss_motions.library import Annotation, Link
from ahmss_motions.library.annotations import body_part, time_sequence


def test_each_form_of_term_finds_what_it_should(library):
    stock(library, slow=["walking:Slowly forward, über 100%", "speed:0.5", "duration:9", "double:load:12"])
    stock(library, brisk=["walking:forwards", "speed:1.5", "duration:5", "left_arm", "vector:1,0,-2"])
    stock(library, run=["running:forward", "speed:3", "string:7", "double:age:12", "time_sequence:1..3"])
    expected = {
        "locomotion": "brisk run slow",
        "locomotion/walking:forward": "slow",
        "locomotion=walking=SLOWLY_forward": "slow",
        "walking:forward_slowly": "",
        "walking:ÜBER": "slow",
        "walking:uber": "",
        "walking:100%": "slow",
        "walking:%": "",
        "speed:1..1.5": "brisk",
        "speed=1.5..": "brisk run",
        "speed:3": "run",
        "duration:..5": "brisk",
        "duration": "brisk slow",
        "left_arm": "brisk",
        "right_arm": "",
        "double:load:10..": "slow",
        "double:12": "run slow",
        "string:7": "run",
        "time_sequence:2..": "run",
        "walking,vector:1.0,0,-2,speed:..2": "brisk",
    }
    assert {query: " ".join(names(library.search(query, minimum=100))) for query in expected} == expected
    for query, found in expected.items():
        if found:
            assert library.excerpt(MotionRequest(query=query)).name == found.split()[0]


def test_a_ranking_runs_across_pages_of_clips_and_gaps_in_them(library, monkeypatch):
    monkeypatch.setattr("ahmss_motions.library.search.PAGE", 2)
    stock(library, g=["happy"], f=["iconic"], e=["happy"], d=["happy"], c=[], b=["happy,iconic"], a=["happy"])
    library.remove("e", "d")
    assert names(library.search("happy iconic")) == ["b", "a", "f", "g"]


def test_a_bad_query_says_what_is_wrong(library):
    stock(library, a=["happy"])
    library.extend_vocabulary("effect/happy")
    problems = {
        "hapy": "Did you mean 'happy'? Valid choices: action, angry",
        "happy": "Write emotional/happy or effect/happy",
        "emotional:cross": "Valid choices: angry, bored",
        "speed:2..1": "is not a range",
        "speed:..": "is not a range",
        "speed:..1e999": "is not a range",
        "speed:1-2": "A range is as in speed:1..2",
        "legs:left": "takes nothing after it",
        " , ": "1 to 32 terms",
        " ".join(f"speed:{n}" for n in range(33)): "1 to 32 terms",
        "sad " * 251: "at most 1000 characters",
        "sad:\udcff": "bytes that are not text",
    }
    for query, problem in problems.items():
        assert problem in refused(library.search, query)
    for minimum in (-1, 101, float("nan")):
        assert "from 0 to 100" in refused(library.search, "sad", minimum=minimum)
    widest = " ".join(f"speed:{n}" for n in range(31))
    assert names(library.search(widest, "emotional/happy")) == ["a"]


def excerpt(library, **request):
    found = library.excerpt(MotionRequest(**request))
    return found.name, *found.motion.postures[[0, -1], 0].round(6), found.parts


def test_an_excerpt_is_cut_as_asked_or_else_as_the_matched_annotation_says(library):
    computed = [
        Annotation((Link("action", "wave"), time_sequence((0, 1))), computed=True),
        Annotation((Link("action", "sit"), time_sequence((50, 55), (57, 58))), computed=True),
        Annotation((Link("measure", "left_contact"), time_sequence((2, 3))), computed=True),
        Annotation((body_part("legs"), body_part("trunk")), computed=True),
    ]
    library.add("a", motion(601), computed)
    library.annotate("a", "happy")
    library.annotate("a", "drink", start=5, end=9, parts=["head", "left_arm"])
    library.annotate("a", "wave", start=25, end=52.5, parts="right_arm")
    library.annotate("a", "wave", "sad", chain=True, start=58)
    usual = ("trunk", "legs")
    assert excerpt(library, name="a") == ("a", 0, 60, usual)
    assert excerpt(library, name="a", start=25.6) == ("a", 25.6, 60, usual)
    assert excerpt(library, name="a", start=59.99) == ("a", 59.9, 60, usual)
    assert excerpt(library, query="happy,left_contact,left_arm") == ("a", 0, 60, usual)
    assert excerpt(library, query="happy,drink") == ("a", 5, 9, ("head", "left_arm"))
    assert excerpt(library, query="wave") == ("a", 25, 52.5, ("right_arm",))
    assert excerpt(library, query="wave", end=2) == ("a", 0, 2, ("right_arm",))
    assert excerpt(library, query="wave,sad") == ("a", 58, 60, usual)
    assert excerpt(library, query="sit") == ("a", 50, 55, usual)
    library.annotate("a", "happy", parts=["head"])
    assert excerpt(library, name="a")[-1] == ("head",)
    library.annotate("a", parts=["right_arm", "left_arm"])
    assert excerpt(library, name="a")[-1] == excerpt(library, query="sit")[-1] == ("left_arm", "right_arm")
    assert excerpt(library, query="happy")[-1] == ("head",)


def test_a_request_that_nothing_answers_says_what_comes_nearest(library):
    stock(library, waving=["wave", "happy"], other=["sad"])
    assert excerpt(library, query="wave,happy,iconic", minimum=66) == ("waving", 0, 4, BODY_PARTS)
    problems = [
        ({"name": "Wavng"}, "The nearest names are: waving"),
        ({"query": "wave,happy,iconic"}, "The best is 'waving' at 66%, which lacks iconic"),
        ({"query": "fear", "minimum": 1}, "no clip in the library"),
        ({"name": "waving", "start": 4}, "runs from 0 until 4.00 s"),
        ({"query": "wave", "end": 4.5}, "runs from 0 until 4.00 s"),
        ({}, "a clip's name or a query"),
    ]
    for request, problem in problems:
        assert problem in refused(library.excerpt, MotionRequest(**request))


def test_the_benchmark_searches_a_library_that_it_filled(tmp_path):
    summary = search.measure(40, str(tmp_path / "a.db"))
    found = {each["query"]: each["found"] for each in summary["searches"] if each["minimum"] == 0}
    assert found["locomotion"] == 40 > found["happy iconic"] > 0
    assert "give it an empty one" in refused(search.measure, 1, str(tmp_path / "a.db"))


def test_a_clip_is_found_by_its_name_or_a_part_of_it(library):
    stock(library, Morning_stretch=["tired"], wave=["happy"], hello=["wave"], waver=["sad"])
    expected = {
        "Morning_stretch": "Morning_stretch",
        "STRETCH": "Morning_stretch",
        "wave": "hello wave",
        "wave happy": "wave",
        "morning happy": "",
    }
    assert {query: " ".join(names(library.search(query, minimum=100))) for query in expected} == expected
    assert "unknown word 'evening'" in refused(library.search, "evening")
