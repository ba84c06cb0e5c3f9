"""A refused reach names what binds, and succeeds once its advice is followed."""

import re

from playing import faults, play, table

CHEST = {"chest": {"type": "drawer", "at": [1.6, 0], "heading": 180, "size": [0.5, 0.6, 0.8]}}


def reason(folder, line, objects, **person):
    (record,) = play(folder, [line], objects, rate=10, **person).actions
    assert (record.status, record.end) == ("failed", 0)
    return record.reason


def test_what_is_too_high_can_be_taken_once_it_is_lowered_as_advised(tmp_path):
    def cup_at(height):
        return {"stand": table([1.3, 0], (0.3, 0.8, height)), "cup": {"type": "cup", "rests_on": "stand"}}

    by = float(re.search(r"Lower it by ([\d.]+) m", reason(tmp_path, "pick_up cup", cup_at(2.2)))[1])
    assert faults(
        play(tmp_path, ["pick_up cup"], cup_at(2.2 - by + 0.3), rate=10)
    )  # it asks for little too much
    assert faults(play(tmp_path, ["pick_up cup"], cup_at(2.2 - by), rate=30)) == []


def test_what_is_too_far_can_be_taken_once_it_is_shifted_as_advised(tmp_path):
    def cup_at(x, y):
        return {
            "desk": table([3, 0], (2.6, 3, 0.74)),
            "cup": {"type": "cup", "rests_on": "desk", "at": [x, y]},
        }

    text = reason(tmp_path, "pick_up cup", cup_at(2.9, 0))
    x, y = map(float, re.search(r"^desk is in the way.* Shift it by (\S+),(\S+)$", text).groups())
    assert -0.8 < x < -0.3
    assert faults(play(tmp_path, ["pick_up cup"], cup_at(2.9 + x, y), rate=30)) == []


def test_what_leaves_no_room_for_the_hand_is_named(tmp_path):
    rack = {"type": "table", "at": [1.6, 0], "size": [0.6, 0.6, 0.74]}
    button = {"type": "button", "attached_to": "rack", "offset": [-0.3, 0, 0.9], "rpy": [0, 0, 180]}
    screen = {"type": "wall", "from": [1.14, -1], "to": [1.14, 1], "thickness": 0.04}
    assert "Move screen" in reason(
        tmp_path, "press button", {"rack": rack, "button": button, "screen": screen}
    )
    assert faults(play(tmp_path, ["press button"], {"rack": rack, "button": button}, rate=30)) == []


def test_what_keeps_the_body_from_a_drawer_is_named(tmp_path):
    bed = {"type": "table", "at": [0.9, 0], "size": [2.6, 3.6, 0.3]}
    text = reason(tmp_path, "open chest", CHEST | {"bed": bed}, at=[-1.5, 0])
    assert re.match(r"bed leaves too little room to get at chest.handle.*\. Move bed away", text)
    assert faults(play(tmp_path, ["open chest"], CHEST, rate=30)) == []
