"""Wavefront files as exporters and people write them."""

import made_meshes as made
import numpy as np
import pytest
from scenes import refusal, write

# A red quad and a blue triangle, coloured by the two halves of one texture.
PIECE = "o {}\nusemtl {}\n{}vt 0.5 {}\nvn 1 0 0\nf {}\n"
QUAD, TRIANGLE = "v 2 0 0\nv 2 1 0\nv 2 1 1\nv 2 0 1\n", "v -3 0 0\nv -3 1 0\nv -3 0 2\n"


def two_pieces(first="1/1/1 2/1/1 3/1/1 4/1/1", second="5/2/2 6/2/2 7/2/2"):
    quad, triangle = PIECE.format("a", "a", QUAD, 0.9, first), PIECE.format("b", "b", TRIANGLE, 0.1, second)
    return f"{quad}{triangle}mtllib two.mtl\n"


PLAIN = two_pieces()
SAME = {
    "plain": PLAIN,
    "negative": two_pieces("-4/-1/-1 -3/-1/-1 -2/-1/-1 -1/-1/-1", "-3/-1/-1 -2/-1/-1 -1/-1/-1"),
    "mixed": two_pieces("1/-1/1 -3/1/-1 3/-1/-1 -1/1/1", "-3/2 6/-1 -1/2"),
    "tabs and indents": PLAIN.replace(" ", "\t").replace("\nv\t2", "\n  v\t2"),
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "comments": "# no mtllib here\n" + PLAIN.replace(" 0\n", " 0 # corner\n").replace("/2\n", "/2 # face\n"),
    "continued": PLAIN.replace("2/1/1 ", "2/1/1 \\\n"),
    "a weight": PLAIN.replace("v 2 1 0", "v 2 1 0 1.0"),
}


@pytest.mark.parametrize("form", SAME)
def test_every_piece_keeps_its_place_and_its_texture(tmp_path, form):
    (tmp_path / "two.obj").write_bytes(SAME[form].encode())
    (tmp_path / "two.png").write_bytes(made.two_tone_png())
    write(tmp_path / "two.mtl", "newmtl a\nmap_Kd two.png\nnewmtl b\nmap_Kd two.png\n")
    drawn = made.world_with(tmp_path, "mesh: two.obj, up: z").scene.things["own"].drawn
    found = sorted((*each.pose.position, *(255 * np.array(each.color[:3]))) for each in drawn)
    assert found == pytest.approx(np.array([(-3, 0.5, 1, *made.BLUE), (2, 0.5, 0.5, *made.RED)]))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("4/1/1", "-5/1/1", "line 9: vertex -5"),
        ("4/1/1", "0/1/1", "line 9: vertex 0"),
        ("4/1/1", "8/1/1", "line 9: vertex 8"),
        ("v 2 1 0", "v 2,0 1,0 0,0", "line 4: '2,0' is not a number"),
        ("v 2 1 0", "v\0 \0002\0", "UTF-16"),
        (" 7/2/2", "", "line 17: a face needs three corners"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, words):
    write(tmp_path / "two.obj", PLAIN.replace(old, new))
    assert words in refusal(made.scenario_with(tmp_path, "mesh: two.obj")).problem
