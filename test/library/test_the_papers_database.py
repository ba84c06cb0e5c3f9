"""The four requirements of the AMOBA paper, its entities, and its example query."""

import numpy as np
import pytest
from made_up import motion, names, refused, sql, stock, written

from ahmss_core.body import kinematics
from ahmss_core.body.motion import BODY_PARTS
from ahmss_core.skeleton import ALL_JOINTS, PARENT
from ahmss_motions.library import Annotation, Library, Link


def test_requirement_1_a_clip_is_described_in_several_schemes(library):
    stock(library, stroll=["walking:forward", "happy", "iconic", "friendly", "take"], other=["running"])
    categories = [each.links[0].category for each in library.annotations("stroll")]
    assert categories == ["locomotion", "emotional", "gesture", "effect", "action"]
    for term in ("walking", "emotional", "gesture/iconic", "effect=friendly", "TAKE"):
        assert names(library.search(term)) == ["stroll"]


def test_requirement_2_a_scheme_is_added_while_another_connection_is_in_use(library, location):
    stock(library, jab=["happy"])
    assert "unknown word 'sudden'" in refused(library.search, "sudden")
    with Library(location) as other:
        assert other.extend_vocabulary("Laban/sudden", "emotional/happy") == ["laban/sudden"]
        library.annotate("jab", "sudden:0.8")
        assert names(other.search("laban", "sudden:0.5..", minimum=100)) == ["jab"]
    assert library.vocabulary()["laban"] == ["sudden"]


def test_requirement_3_the_vocabulary_is_controlled_down_to_subcategories_and_free_below(library):
    stock(library, a=[])
    assert "Did you mean 'walking'?" in refused(library.annotate, "a", "happy", "walk")
    assert "crawling, jumping" in refused(library.annotate, "a", "locomotion/forward")
    assert "is a category" in refused(library.annotate, "a", "locomotion")
    assert "unknown category 'mood'" in refused(library.annotate, "a", Link("mood", "happy"))
    for bad in ("locomotion/walking/forward", "mood", "mood/2", "a b/c", "mood/" + "x" * 41):
        assert "is not CATEGORY/SUBCATEGORY" in refused(library.extend_vocabulary, bad)
    assert "cannot be a category" in refused(library.extend_vocabulary, "walking/forward")
    assert "cannot be a subcategory" in refused(library.extend_vocabulary, "action/legs")
    assert written(library, "a") == []
    library.annotate("a", "walking:forward")
    assert written(library, "a") == ["locomotion/walking:forward"]


def test_requirement_4_a_clip_may_be_annotated_in_part_or_not_at_all(library):
    stock(library, bare=[], half=["happy"])
    assert names(library.entries()) == ["bare", "half"]
    assert library.motion("bare").seconds == 4.0
    assert library.search("happy iconic") == [("half", 50.0, ("happy",))]


def test_a_happy_iconic_gesture_ranks_by_correspondences_and_100_percent_is_exact(library):
    stock(
        library, sad_iconic=["sad", "iconic"], z_both=["iconic", "walking", "happy"], neither=["fear", "beat"]
    )
    stock(library, happy_emblem=["happy", "happy:very", "emblematic"])
    ranking = [(match.name, match.percent) for match in library.search("happy", "iconic")]
    assert ranking == [("z_both", 100), ("happy_emblem", 50), ("sad_iconic", 50)]
    assert len(library.search("happy,iconic", minimum=50)) == 3
    assert names(library.search("happy,iconic", minimum=50.1)) == ["z_both"]
    assert names(library.search("emotional/happy gesture:iconic happy", minimum=100)) == ["z_both"]
    assert library.search("happy iconic running", minimum=100) == []


def test_the_papers_vocabulary_ships_and_every_word_of_it_can_be_written_bare(library):
    stock(library, a=[])
    shipped = library.vocabulary()
    assert {"locomotion", "action", "emotional", "gesture", "effect", "technical"} <= set(shipped)
    words = [word for subcategories in shipped.values() for word in subcategories]
    assert {"running", "walking", "take", "grasp", "fear", "interest", "iconic", "emblematic"} <= set(words)
    assert len({*words, *shipped, *BODY_PARTS}) == len(words) + len(shipped) + len(BODY_PARTS)


VALUES = {
    "integer:take:-3": ("take", -3),
    "integer:9007199254740991": ("", 2**53 - 1),
    "double:0.30000000000000004": ("", 0.1 + 0.2),
    "string:1e3: it's 100%, 😀 ": ("", "1e3: it's 100%, 😀 "),
    "vector:0.1,-2,1e-300": ("", (0.1, -2.0, 1e-300)),
    "quaternion:0.5,0.5,-0.5,0.5": ("", (0.5, 0.5, -0.5, 0.5)),
    "left_arm": ("", "left_arm"),
    "time_sequence:0..1.5,2..4": ("", ((0.0, 1.5), (2.0, 4.0))),
}


def test_each_technical_value_comes_back_exactly_and_with_its_type(library):
    stock(library, a=VALUES)
    links = [each.links[0] for each in library.annotations("a")]
    assert {link.subcategory for link in links} == set(library.vocabulary()["technical"])
    assert repr({str(link): (link.description, link.value) for link in links}) == repr(VALUES)


def test_a_value_that_is_not_of_its_type_is_refused(library):
    stock(library, a=[])
    bad = (
        "integer:1.5 integer:9007199254740993 double:nan double:1e999 double string vector:1,2 vector:1,2,inf"
    )
    bad += " quaternion:1,1,0,0 time_sequence:2..1 time_sequence:0..2,1..3 time_sequence:-1..1"
    for term in bad.split():
        assert f"{term.partition(':')[0]} takes " in refused(library.annotate, "a", term)
    assert "Did you mean 'left_arm'?" in refused(library.annotate, "a", "body_part:leftarm")
    assert "runs from 0 until 4.00 s" in refused(library.annotate, "a", "time_sequence:3..5")
    assert "gives a range" in refused(library.annotate, "a", "wave:1..2")
    assert written(library, "a") == []


@pytest.mark.parametrize(
    ("kind", "value"),
    [("integer", "3"), ("double", None), ("vector", "123"), ("string", 3), ("time_sequence", (1, 2))],
)
def test_a_value_from_python_is_checked_too(kind, value):
    assert f"{kind} takes " in refused(Link, "technical", kind, value=value)


def test_a_chain_is_rows_of_description_and_value_that_point_to_the_next(library, location):
    stock(library, a=[])
    terms = Link("action", "point", "at the door", 0.5), "vector:1,0,1.5", "double:reach:0.6"
    [chain] = library.annotate("a", *terms, chain=True, start=1, end=3.5, parts=["right_arm"])
    assert library.annotations("a") == [chain]
    assert sql(location, "SELECT id, next, description, value FROM annotations ORDER BY id") == [
        (1, 2, "at the door", 0.5),
        (2, 3, "1,0,1.5", None),
        (3, 4, "reach", 0.6),
        (4, 5, "1..3.5", 2.5),
        (5, None, "right_arm", BODY_PARTS.index("right_arm")),
    ]
    assert "1 to 32 links" in refused(Annotation, chain.links * 7)


def test_a_character_is_a_hierarchy_of_joints_in_body_part_groups_and_is_stored_once(library, location):
    stock(library, a=[], b=[])
    library.add("tall", motion(stature=1.9))
    assert sql(location, "SELECT stature FROM characters ORDER BY stature") == [(1.72,), (1.9,)]
    library.remove("tall", "b")
    joints = {name: rest for name, *rest in sql(location, "SELECT name, parent, body_part FROM joints")}
    assert {name: parent for name, (parent, _) in joints.items()} == {n: PARENT.get(n) for n in ALL_JOINTS}
    groups = [joints[name][1] for name in ("head", "spine2", "left_index2", "right_elbow", "left_foot")]
    assert groups == list(BODY_PARTS)
    assert sql(location, "SELECT stature FROM characters") == [(1.72,)]


def test_frames_are_quaternions_and_a_clip_longer_than_a_servers_packet_comes_back(library, location):
    given = motion(3000, rate=1 / 0.0083333, stature=1.61)
    library.add("long", given)
    data = b"".join(row[0] for row in sql(location, "SELECT data FROM frames ORDER BY chunk"))
    table = np.frombuffer(data, "<f8").reshape(3000, 103)
    turns = kinematics.local_rotations(given.postures, fingers=False)
    np.testing.assert_allclose(table[:, 3:91].reshape(3000, 22, 4), turns, rtol=0, atol=1e-15)
    back = library.motion("long")
    assert (back.rate, back.stature, back.offsets) == (given.rate, given.stature, given.offsets)
    assert np.array_equal(back.postures[:, np.r_[:3, 69:81]], given.postures[:, np.r_[:3, 69:81]])
    np.testing.assert_allclose(back.postures, given.postures, rtol=0, atol=1e-11)
