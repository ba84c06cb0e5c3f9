format: 1
help: A hinged door. It swings toward its heading, and `hinge` is the side as seen looking that way.
parameters:
  hinge: {default: right, choices: {left: 1, right: -1}}
  width: {default: 0.9, range: [0.6, 1.4]}
let:
  latch_y: -hinge * (width - 0.07)  # the handle's pivot, from the hinge
opening: {width: width + 0.06, height: 2.08}
state: {open: 0, latch: 0}

parts:
  leaf: {joint: hinge, at: [0.06, hinge * width / 2, 0], state: open, span: [0, hinge * 90]}
  handle: {part: leaf, joint: hinge, axis: x, at: [-0.02, latch_y, 1.02], state: latch, span: [0, -hinge * 16]}

shapes:
  jamb: {box: [0.12, 0.03, 2.05], at: [0, width / 2 + 0.015, 1.025], mirror: y, color: "#f7f5f0"}
  lintel: {box: [0.12, width + 0.06, 0.03], at: [0, 0, 2.065], color: "#f7f5f0"}
  panel: {part: leaf, box: [0.04, width - 0.008, 2.03], at: [-0.02, -hinge * width / 2, 1.025], color: "#a9764a"}
  rose: {part: handle, cylinder: [0.052, 0.052], rpy: [0, 90, 0], color: "#c9ccd1"}
  spindle: {part: handle, cylinder: [0.018, 0.186], rpy: [0, 90, 0], color: "#c9ccd1"}
  lever: {part: handle, cylinder: [0.02, 0.14], at: [0.088, hinge * 0.06, 0], rpy: [90, 0, 0], mirror: x, color: "#c9ccd1"}

frames:  # a way through that starts near the handle, and ends clear of the open leaf
  way_in: {at: [0, "-hinge * max(width / 2 - 0.29, 0.02)", 0]}
  way_out: {at: [width - 0.2, "-hinge * min(0.62 - width / 2, width - 0.58)", 0]}
grips:
  handle:  # on either side or, once the door is ajar, its edge
    - {part: handle, at: [-0.088, hinge * 0.075, 0], axis: [0, 1, 0], fingers: [1, 0, 0], palm: [0, 0.18, -1], radius: 0.016, spin: 45}
    - {part: handle, at: [0.088, hinge * 0.075, 0], axis: [0, 1, 0], fingers: [-1, 0, 0], palm: [0, -0.18, -1], radius: 0.016, spin: 45}
    - &edge {part: leaf, at: [-0.02, -hinge * (width - 0.022), 1.2], axis: [0, 0, 1], fingers: [1, 0, 0], palm: [0, 1, 0], radius: 0.027}
    - {<<: *edge, fingers: [-1, 0, 0], palm: [0, -1, 0]}
stances:
  - {at: [-0.6, -hinge * 0.15], heading: 0}
  - {at: [0.65, -hinge * (width / 2 + 0.05)], heading: 180}

affordances:
  open:
    help: Open it, from either side.
    parameters:
      amount: {default: 1, range: [0.1, 1], help: 1 is a right angle}
    if_cramped: {amount: 0.68}  # then take the other handle, and push it the rest of the way
    hand: free
    done_when: [$self.open = $amount]
    provides: [$self.open > 0.95]
    phases:
      - &reach
        name: reach
        seconds: 1.0
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $self.handle}]}}
        weights: &weights {arm: 19, spine: 9, pelvis: 3, other_arm: 0.15}
      - &grasp
        name: grasp
        seconds: 0.15
        human: {algorithm: grasp, with: {grip: $self.handle}}
        weights: *weights
      - name: swing
        touch: $self.handle
        human:
          algorithm: clip
          with:
            clip: {include: ../clips/swing_door.yaml}
            grip: $self.handle
            drive: {$self.open: $amount}
            short_by: 0.2  # as in a corner, where the handle meets the wall
            work: $self.latch
        object: {algorithm: hinge, with: {states: [$self.open, $self.latch]}}
        weights: *weights
      - &release
        name: release
        seconds: 0.95
        fade: out
        human: {algorithm: grasp, with: {grip: $self.handle, let_go: yes}}
        weights: *weights
  pass_through:
    help: Open it and walk through, without stopping if it opens away.
    parameters:
      to: {kind: place, optional: yes, help: "where to walk on to: an object, or X,Y"}
      speed: {default: 1.3, range: [0.5, 2.0], help: m/s}
    hand: free
    needs: [floor.supports]
    failing_that: open
    phases:
      - name: pass
        throughout: yes
        human:
          algorithm: coordinate
          with: {examples: {include: ../examples/door.yaml}, through: [$self.way_in, $self.way_out], to: $to, speed: $speed}
      - *reach
      - *grasp
      - name: swing
        touch: $self.handle
        human:
          algorithm: clip
          with:
            clip: {include: ../clips/swing_door.yaml}
            grip: $self.handle
            drive: {$self.open: 1}
            short_by: 0.2
            work: $self.latch
        object: {algorithm: hinge, with: {states: [$self.open, $self.latch]}}
        weights: *weights
      - *release
  close:
    help: Shut it, staying on the side that the person is on.
    parameters:
      ajar: {default: 0, range: [0, 0.9], help: "how far open to leave it; 1 is a right angle"}
    if_cramped: {ajar: 0.6}  # then take hold afresh
    hand: free
    done_when: [$self.open = $ajar]
    provides: [$self.open < 0.01]
    phases:
      - *reach
      - *grasp
      - name: swing
        touch: $self.handle
        human:
          algorithm: clip
          with:
            clip: {include: ../clips/swing_door.yaml}
            grip: $self.handle
            drive: {$self.open: $ajar}
            work: $self.latch
        object: {algorithm: hinge, with: {states: [$self.open, $self.latch]}}
        weights: *weights
      - *release
