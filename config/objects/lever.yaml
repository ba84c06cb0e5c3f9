format: 1
help: A switch lever, to mount by the middle of its back. It is thrown down, and reset up.
state: {thrown: 0}
mount: {}

parts:
  arm: {joint: hinge, axis: y, at: [0.04, 0, 0], state: thrown, span: [-35, 35]}
  bar: {part: arm, joint: hinge, axis: y, at: [0.16, 0, 0], state: thrown, span: [45, -45]}  # it turns in the hand

shapes:
  plate: {box: [0.008, 0.19, 0.26], at: [0.004, 0, 0], color: "#e0b92f"}
  case: {box: [0.06, 0.1, 0.2], at: [0.038, 0, 0], color: "#4b5158"}
  pivot: {part: arm, cylinder: [0.036, 0.15], rpy: [90, 0, 0], color: &steel "#c9ccd1"}
  fork: {part: arm, box: [0.16, 0.008, 0.02], at: [0.08, 0.068, 0], mirror: y, color: *steel}
  bar: {part: bar, cylinder: [0.028, 0.13], rpy: [90, 0, 0], color: "#c8443a"}

grips:
  bar:  # at the chest, at the waist and above the shoulder
    - &overhand {part: bar, at: [0, 0, 0], axis: [0, 1, 0], fingers: [-1, 0, 0.5], palm: [0, -0.15, -1], radius: 0.015}
    - {<<: *overhand, fingers: [-1, 0, -0.2]}
    - {<<: *overhand, fingers: [-1, 0, 1.3], palm: [-1, -0.15, -1]}
stances:
  - {at: [0.7, 0], heading: 180}

affordances:
  throw: &pull_down
    help: Pull it down.
    hand: free
    done_when: [$self.thrown > 0.95]
    provides: [$self.thrown > 0.95]
    phases:
      - &reach
        name: reach
        seconds: 1.0
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $self.bar}]}}
        weights: &weights {arm: 19, spine: 9, pelvis: 3, other_arm: 1}
      - &grasp {name: grasp, seconds: 0.18, human: {algorithm: grasp, with: {grip: $self.bar}}, weights: *weights}
      - &throw
        name: throw
        seconds: 0.65
        touch: $self.bar
        human: {algorithm: keyframe, with: {keys: [{grip: $self.bar}], drive: {$self.thrown: 1}}}
        object: {algorithm: hinge, with: {states: [$self.thrown]}}
        weights: *weights
      - &release
        name: release
        seconds: 0.95
        fade: out
        human: {algorithm: grasp, with: {grip: $self.bar, let_go: yes}}
        weights: *weights
  pull: *pull_down
  reset:
    help: Push it back up.
    hand: free
    done_when: [$self.thrown < 0.05]
    provides: [$self.thrown < 0.05]
    phases:
      - *reach
      - *grasp
      - {<<: *throw, human: {algorithm: keyframe, with: {keys: [{grip: $self.bar}], drive: {$self.thrown: 0}}}}
      - *release
