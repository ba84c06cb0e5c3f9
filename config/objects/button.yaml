format: 1
help: A push button in a box, to mount by the middle of its back. Its lamp stays lit once it has been pressed.
state: {pushed: 0, lit: 0}
mount: {}

parts:
  cap: {joint: slider, axis: x, at: [0.062, 0, -0.015], state: pushed, span: [0, -0.007]}
  light: {joint: stretch, at: [0.052, 0, 0.035], state: lit}

shapes:
  case: {box: [0.05, 0.075, 0.12], at: [0.025, 0, 0], color: "#e0b92f"}
  collar: {cylinder: [0.046, 0.008], at: [0.054, 0, -0.015], rpy: [0, 90, 0], color: "#c9ccd1"}
  cap: {part: cap, cylinder: [0.034, 0.012], rpy: [0, 90, 0], color: "#2f9e4f"}
  lens: {sphere: 0.018, at: [0.052, 0, 0.035], color: "#4a5a4e"}
  light: {part: light, sphere: 0.02, color: "#9dffb0", glows: yes, solid: no}

grips:
  cap:  # from straight ahead, from above and from below
    - &press {part: cap, style: press, at: [0.006, 0, 0], fingers: [-1, 0, 0.15], palm: [0, -0.6, -1], spin: 20}
    - {<<: *press, fingers: [-1, 0, -0.5], spin: 0}
    - {<<: *press, fingers: [-1, 0, 1.1], palm: [-1, -0.3, -1], spin: 0}
stances:
  - {at: [0.58, 0], heading: 180}

affordances:
  press:
    help: Push it in with a finger, and let it spring back.
    hand: free
    provides: [$self.lit]
    phases:
      - name: reach
        seconds: 0.9
        fade: in
        human: &on_cap {algorithm: keyframe, with: {keys: [{grip: $self.cap}]}}
        weights: &weights {arm: 19, spine: 9, pelvis: 3, other_arm: 1}
      - &push
        name: push
        seconds: 0.12
        touch: $self.cap
        human: {algorithm: keyframe, with: {keys: [{grip: $self.cap}], drive: {$self.pushed: 1}}}
        object: {algorithm: hinge, with: {states: [$self.pushed]}}
        weights: *weights
      - {<<: *push, name: hold, human: *on_cap, object: {algorithm: ramp, with: {to: {$self.lit: 1}}}}
      - {<<: *push, name: ease, human: {algorithm: keyframe, with: {keys: [{grip: $self.cap}], drive: {$self.pushed: 0}}}}
      - {name: withdraw, seconds: 0.9, fade: out, human: *on_cap, weights: *weights}
