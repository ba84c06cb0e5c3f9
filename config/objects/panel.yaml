format: 1
help: A small control panel, to mount by the middle of its back. Adjusting its crank sets `trim`, and lights its lamp.
state: {trim: 0, lit: 0}
mount: {}

parts:
  crank: {joint: hinge, axis: x, at: [0.108, 0.08, -0.04], state: trim, span: [75, -75]}
  knob: {part: crank, joint: hinge, axis: x, at: [0.036, 0, 0.06], state: trim, span: [-75, 75]}  # it turns in the hand
  needle: {joint: hinge, axis: x, at: [0.104, -0.09, 0.02], state: trim, span: [50, 0]}
  light: {joint: stretch, at: [0.102, 0.08, 0.1], state: lit}

shapes:
  case: {box: [0.1, 0.38, 0.3], at: [0.05, 0, 0], color: "#aab2b8"}
  meter: {box: [0.002, 0.13, 0.1], at: [0.101, -0.09, 0.055], color: "#fbfaf5"}
  needle: {part: needle, box: [0.002, 0.004, 0.07], at: [0, 0, 0.035], color: "#c8443a"}
  label: {box: [0.002, 0.13, 0.035], at: [0.101, -0.09, -0.07], color: "#e0b92f"}
  lens: {sphere: 0.018, at: [0.102, 0.08, 0.1], color: "#4a5a4e"}
  light: {part: light, sphere: 0.02, color: "#9dffb0", glows: yes, solid: no}
  wheel: {part: crank, cylinder: [0.15, 0.012], rpy: [0, 90, 0], color: "#33363b"}
  knob: {part: knob, cylinder: [0.024, 0.06], rpy: [0, 90, 0], color: "#c8443a"}

grips:
  knob:  # from straight ahead, and from above
    - &pinch {part: knob, style: pinch, at: [0.016, 0, 0], fingers: [-1, 0, 0], palm: [0, -0.7, -0.7], radius: 0.012, spin: 20}
    - {<<: *pinch, fingers: [-1, 0, -0.5]}
stances:
  - {at: [0.65, 0], heading: 180}

affordances:
  adjust:
    help: Turn the crank until the needle is on its mark.
    hand: free
    provides: [$self.lit]
    phases:
      - name: reach
        seconds: 1.0
        fade: in
        human: &on_knob {algorithm: keyframe, with: {keys: [{grip: $self.knob}]}}
        weights: &weights {arm: 19, spine: 9, pelvis: 3, other_arm: 1}
      - {name: grasp, seconds: 0.2, human: {algorithm: grasp, with: {grip: $self.knob}}, weights: *weights}
      - &turn
        name: turn
        seconds: 2.2
        touch: $self.knob
        human: {algorithm: keyframe, with: {keys: [{grip: $self.knob}], drive: {$self.trim: 1}}}
        object: {algorithm: hinge, with: {states: [$self.trim]}}
        weights: *weights
      - {<<: *turn, name: ease, seconds: 1.8, human: {algorithm: keyframe, with: {keys: [{grip: $self.knob}], drive: {$self.trim: 0.6}}}}
      - {<<: *turn, name: watch, seconds: 1.2, human: *on_knob, object: {algorithm: ramp, with: {to: {$self.lit: 1}}}}
      - name: release
        seconds: 0.95
        fade: out
        human: {algorithm: grasp, with: {grip: $self.knob, let_go: yes}}
        weights: *weights
