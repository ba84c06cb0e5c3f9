import pytest
from pydantic import TypeAdapter, ValidationError
from pytest import approx
from scenes import line_of, refusal, scene, write

import ahmss
from ahmss_core.scene.conditions import Condition
from ahmss_core.scene.references import GripName, fill_in

BOX = """
format: 1
parameters:
  depth: {default: 0.4, range: [0.1, 1]}
let:
  half: depth / 2
state: {on: off}
parts:
  lid: {joint: hinge, state: on, span: [0, 90]}
shapes:
  case: {box: [depth, 1e-1, 2 * half], at: [0, 0, half], solid: no}
grips:
  knob: {part: lid, at: [half, 0, 1], fingers: [-1, 0, 0], palm: [0, 0, -1]}
while_held:
  name: carry
  human: {algorithm: maintain_arm}
affordances:
  use:
    parameters:
      onto: {kind: object, offers: [top]}
      time: {default: 1, range: [0, 9]}
    hand: free
    done_when: [$self.on > 1e-3]
    needs: [floor.supports]
    phases:
      - name: swing
        seconds: $time
        touch: $self.knob
        human:
          algorithm: clip
          with:
            clip: {include: clips/swing.yaml}
            grip: $self.knob
            drive: {$self.on: 1}
        weights: {arm: 1}
        then: {take: $self.knob}
      - name: leave
        seconds: 0.5
        object: {algorithm: ramp, with: {to: {$self.on: 0}}}
        then: {leave_on: $onto.top}
"""
CLIP = """
format: 1
origin: key-framed
keys:
  - time: 0
  - time: 1
    joints: {spine1: [0, 2, 0]}
"""


def with_box(folder, box=BOX, clip=CLIP, **parameters):
    write(folder / "my types/clips/swing.yaml", clip)
    write(folder / "my types/box.yaml", box)
    return scene(folder, {"it": {"type": "my types/box.yaml", "at": [0, 0]} | parameters})


def test_sums_are_worked_out_from_the_parameters(tmp_path):
    world = ahmss.load(with_box(tmp_path, depth=0.6)).world
    thing = world.scene.things["it"]
    assert (thing.type, world.value("it.on"), thing.shapes[0].solid) == ("box", 0, False)
    assert (*thing.shapes[0].size, *thing.shapes[0].pose.position) == approx((0.6, 0.1, 0.6, 0, 0, 0.3))


def test_the_extension_of_a_type_s_file_may_be_in_capitals(tmp_path):
    write(tmp_path / "Ball.YAML", "format: 1")
    world = ahmss.load(scene(tmp_path, {"it": {"type": "Ball.YAML", "at": [0, 0]}})).world
    assert world.scene.things["it"].type == "Ball"


def test_a_folder_s_types_come_before_the_stock_ones(tmp_path):
    write(tmp_path / "types/table.yml", "format: 1\nshapes: {ball: {sphere: 1}}")
    path = scene(tmp_path, {"it": {"type": "table", "at": [0, 0]}})
    world = ahmss.load(path, object_folders=[tmp_path / "types"]).world
    assert [shape.kind for shape in world.scene.things["it"].shapes] == ["sphere"]


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("let:", "lets:", "Did you mean 'let'?"),
        ("default: 0.4", "default: 4", "from 0.1 to 1, not 4"),
        ("  depth: {", "  heading: {", "every object has 'heading'"),
        ("depth / 2", "deep / 2", "Did you mean 'depth'?"),
        ("depth / 2", "depth / 0", "cannot work out"),
        ("2 * half", "half - 1", "must be more than 0"),
        ("span: [0, 90]", "span: [5, 5]", "must differ"),
        ("state: on,", "state: of,", "unknown state 'of'"),
        ("part: lid", "part: lit", "Did you mean 'lid'?"),
        ("palm: [0, 0, -1]", "palm: [1, 0, 0]", "across the fingers"),
        ("solid: no", "color: red", "#rrggbb"),
        ("[$self.on > 1e-3]", "[$self.onn]", "unknown state of $self, 'onn'. Did you mean 'on'?"),
        ("[$self.on > 1e-3]", "[$self.on is 1]", "is not a condition"),
        ("[floor.supports]", "[flor.supports]", "unknown object 'flor'"),
        ("touch: $self.knob", "touch: $self.on", "unknown grip of $self, 'on'"),
        ("touch: $self.knob", "touch: knob", "should be $self.NAME"),
        ("take: $self.knob", "take: $self.nob", "Valid choices: knob."),
        ("leave_on: $onto.top", "leave_on: $onto.lid", "`offers` of $onto"),
        ("leave_on: $onto.top", "leave_on: $unto.top", "unknown parameter '$unto'"),
        ("grip: $self.knob", "grip: $self.knop", "Did you mean 'knob'?"),
        ("grip: $self.knob", "gripp: $self.knob", "settings of clip: unknown key 'gripp'"),
        ("drive: {$self.on: 1}", "drive: {$self.open: 1}", "'open'"),
        ("drive: {$self.on: 1}", "drive: {$self.on: 2}", "must be at most 1"),
        ("algorithm: maintain_arm", "algorithm: maintain", "Did you mean 'maintain_arm'?"),
        ("algorithm: maintain_arm", "algorithm: follow_hand", "unknown human algorithm"),
        ("algorithm: ramp", "algorithm: idle", "unknown object algorithm"),
        ("  human: {algorithm: m", "  seconds: 2\n  human: {algorithm: m", "no effect in while_held"),
        ("weights: {arm: 1}", "weights: {arms: 1}", "Did you mean 'arm'?"),
        ("seconds: 0.5", "seconds: -1", "a number above 0"),
        ("      time: {", "      spare: {}\n      time: {", "nothing uses $spare"),
        ("default: 1,", "default: 10,", "is not from 0 to 9"),
        ("clips/swing.yaml", "clips/swung.yaml", "there is no file"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_refused_with_the_object_file_s_line(tmp_path, right, wrong, words):
    assert BOX.count(right) == 1
    error = refusal(with_box(tmp_path, BOX.replace(right, wrong)))
    assert words in error.problem
    assert error.where == line_of(tmp_path / "my types/box.yaml", wrong.splitlines()[0])


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("name: leave", "name: swing", "two phases are named 'swing'"),
        ("hand: free", "hand: none", "uses a hand"),
        ("hand: free", "hand: carrying", "the hand is full"),
        ("hand: free", "hand: free\n    if_cramped: {amount: 1}", "unknown parameter in if_cramped"),
        ("        then: {take: $self.knob}\n", "", "carries nothing to leave"),
        ("seconds: $time", "seconds: $onto", "Valid choices: $time."),
        ("seconds: 0.5", "fade: out", "no effect without a `human` algorithm"),
        ("while_held:", "while_supporting:", "`take` needs $self to have `while_held`"),
    ],
    ids=lambda value: value[:24],
)
def test_phases_that_do_not_fit_together_are_refused(tmp_path, right, wrong, words):
    error = refusal(with_box(tmp_path, BOX.replace(right, wrong)))
    assert words in error.problem
    assert "box.yaml:" in error.where


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("spine1", "spine9", "unknown joint 'spine9'"),
        ("[0, 2, 0]", "[0, two, 0]", "a plain number"),
        ("origin: key-framed", "orign: key-framed", "Did you mean 'origin'?"),
        ("- time: 1", "- time: -1", "must be at least 0"),
        ("[0, 2, 0]}", "[0, 2, 0}", "not valid YAML"),
    ],
)
def test_a_bad_clip_is_refused_with_its_own_file_and_line(tmp_path, right, wrong, words):
    error = refusal(with_box(tmp_path, clip=CLIP.replace(right, wrong)))
    assert words in error.problem
    assert error.where == line_of(tmp_path / "my types/clips/swing.yaml", wrong)


@pytest.mark.parametrize(
    ("name", "words"), [("it.on", "unknown grip of it"), ("knob", "should name a grip"), ("x.knob", "object")]
)
def test_a_setting_may_say_what_kind_of_name_it_takes(tmp_path, name, words):
    things = ahmss.load(with_box(tmp_path)).world.scene.things

    def read(text):
        return TypeAdapter(GripName).validate_python(text, context=lambda each: each.objection(things))

    assert read("it.knob") == "it.knob"
    with pytest.raises(ValidationError, match=words):
        read(name)


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [("a.b", 1, 0), ("not a.b", 0, 1), ("a.b>1e-3", 0.002, 0.001), ("not  a.b <= .5", 0.6, 0.5)],
)
def test_conditions(text, true, false):
    condition = Condition.parse(text)
    assert condition.holds_for(true) and not condition.holds_for(false)


def test_a_whole_reference_keeps_its_type_when_filled_in():
    filled = fill_in({"$self.open": ["$amount", "at $amount"]}, {"self": "door", "amount": 0.5})
    assert filled == {"door.open": [0.5, "at 0.5"]}
