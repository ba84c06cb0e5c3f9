format: 1
help: A tool chest whose top drawer slides out. Objects rest on its `top`, or `inside` the drawer.
traits: {openable: {state: open, phase: slide}}
parameters:
  size: {default: [0.55, 0.7, 1.0], names: [depth, width, height], range: [0.4, 2]}
let:
  front: depth / 2
  travel: min(0.32, depth - 0.14)
  bed: height - 0.125  # the drawer's floor
  low: (bed - 0.11) / 3  # each of the fronts below it
state: {open: 0}

parts:
  tray: {joint: slider, axis: x, at: [front, 0, bed], state: open, span: [0, travel]}

shapes:
  top: {box: [depth + 0.02, width + 0.02, 0.03], at: [0, 0, height - 0.015], color: "#b98a5a"}
  plinth: {box: [depth - 0.08, width - 0.04, 0.08], at: [-0.02, 0, 0.04], color: "#33363b"}
  case: {box: [depth - 0.02, width, bed - 0.095], at: [-0.01, 0, bed / 2 + 0.0325], color: &case "#8f2f2a"}
  side: {box: [depth - 0.02, 0.02, 0.11], at: [-0.01, width / 2 - 0.01, bed + 0.04], mirror: y, color: *case}
  back: {box: [0.02, width - 0.04, 0.11], at: [0.01 - front, 0, bed + 0.04], color: *case}
  face: {part: tray, box: [0.018, width - 0.01, 0.1], at: [-0.009, 0, 0.04], color: &face "#bd4038"}
  bottom: {part: tray, box: [depth - 0.06, width - 0.05, 0.01], at: [0.015 - front, 0, -0.005], color: "#3c4046"}
  wall: {part: tray, box: [depth - 0.06, 0.008, 0.06], at: [0.015 - front, width / 2 - 0.029, 0.03], mirror: y, color: &steel "#c9ccd1"}
  post: {part: tray, cylinder: [0.012, 0.06], at: [0.03, 0.11, 0.045], rpy: [0, 90, 0], mirror: y, color: *steel}
  bar: {part: tray, cylinder: [0.018, 0.26], at: [0.06, 0, 0.045], rpy: [90, 0, 0], color: *steel}
  # The lower drawers are only for show.
  face2: {box: &lower [0.018, width - 0.01, low - 0.008], at: [front - 0.009, 0, 0.095 + 2.5 * low], color: *face}
  face3: {box: *lower, at: [front - 0.009, 0, 0.095 + 1.5 * low], color: *face}
  face4: {box: *lower, at: [front - 0.009, 0, 0.095 + 0.5 * low], color: *face}
  pull2: {box: &pull [0.012, 0.26, 0.014], at: [front + 0.006, 0, 0.05 + 3 * low], color: *steel}
  pull3: {box: *pull, at: [front + 0.006, 0, 0.05 + 2 * low], color: *steel}
  pull4: {box: *pull, at: [front + 0.006, 0, 0.05 + low], color: *steel}

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
  inside: {part: tray, at: [-0.01 - travel / 2, 0, 0], size: [travel - 0.1, width - 0.16]}
enclosure: {part: tray, box: [depth - 0.04, width - 0.04, 0.1], at: [-front, 0, 0.04], needs: $self.open > 0.95}
grips:
  handle: {part: tray, at: [0.06, 0, 0.045], axis: [0, 1, 0], fingers: [-1, 0, -0.3], palm: [0, -0.18, -1], radius: 0.014, spin: 20, pivot: 45}
stances:
  - {at: [front + 0.5, 0], heading: 180}

affordances:  # it goes all the way, in one pull
  open:
    help: Pull the drawer out.
    parameters: null
    if_cramped: null
    done_when: &out [$self.open > 0.95]
    provides: *out
    phases: {slide: {seconds: 1.0, human: {with: {drive: {$self.open: 1}, short_by: null}}}}
  pull:
    help: Pull the drawer out.
    hand: free
    done_when: *out
    phases:
      - {name: reach, seconds: 1.0, fade: in, human: {algorithm: keyframe, with: &held {keys: [{grip: $self.handle}]}}, weights: &weights {arm: 19, spine: 19, pelvis: 9, other_arm: 0.15}}
      - {name: grasp, seconds: 0.15, human: {algorithm: grasp, with: {grip: $self.handle}}, weights: *weights}
      - name: slide
        seconds: 1.0
        touch: $self.handle
        human: {algorithm: keyframe, with: {<<: *held, drive: {$self.open: 1}}}
        object: {algorithm: hinge, with: {states: [$self.open]}}
        weights: *weights
      - {name: release, seconds: 0.95, fade: out, human: {algorithm: grasp, with: {grip: $self.handle, let_go: yes}}, weights: *weights}
  close:
    help: Push the drawer in.
    parameters: null
    if_cramped: null
    done_when: [$self.open < 0.01]
    phases: {slide: {seconds: 1.0, human: {with: {drive: {$self.open: 0}}}}}
