format: 1
help: A tumbler. Its level is 0 when empty and 1 when full.
state: {level: 0}

parts:
  content: {joint: stretch, at: [0, 0, 0.007], state: level}

shapes:
  bottom: {cylinder: [0.066, 0.007], at: [0, 0, 0.0035], color: "#e8f1f5"}
  side: {tube: [0.068, 0.115, 0.003], at: [0, 0, 0.0575], color: "#e8f4faa0"}
  water: {part: content, cylinder: [0.061, 0.095], at: [0, 0, 0.0475], color: "#2f8fe0", solid: no}

frames:
  rim: {at: [0, 0, 0.115]}
grips:
  # The palm is turned partly down. One hold then serves both a low table and the mouth.
  side: {at: [0, 0, 0.04], axis: [0, 0, 1], radius: 0.034, fingers: [1, 0, -0.1], palm: [0, 1, -0.78], spin: 180, pivot: 35}
vessel: {content: level, rim: rim, rim_radius: 0.034, drink: drink, at_mouth: sip}

while_held:
  name: carry
  human: {algorithm: maintain_arm}
  object: {algorithm: follow_hand}
  weights: {arm: 9}

affordances:
  pick_up:
    help: Take it in a free hand, and keep it.
    hand: free
    done_when: [$self.held]
    when: {not $self.taken: someone else is holding $self}
    provides: [$self.held]
    passing_speed: 0.68
    phases:
      - name: reach
        seconds: 1.0
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $self.side}]}}
        weights: &weights {arm: 19, spine: 19, pelvis: 9, other_arm: 1}
      - name: grasp
        seconds: 0.14
        human: &closed {algorithm: grasp, with: {grip: $self.side}}
        weights: *weights
        then: {take: $self.side}
      - name: lift
        seconds: 0.9
        fade: out
        human: *closed
        weights: *weights

  put_down:
    help: Stand it on a free spot near the person.
    parameters:
      onto: {kind: object, offers: [top]}
      at: {kind: spot, optional: yes, help: "X,Y in the world"}
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    provides: [not $self.held]
    frees_hand: yes
    phases:
      - name: lower
        seconds: 1.2
        fade: in
        human: &standing {algorithm: keyframe, with: {keys: [{put: $self, on: $onto.top, spot: $at}]}}
        weights: *weights
      - name: settle
        seconds: 0.12
        human: *standing
        weights: *weights
        then: {leave_on: $onto.top}
      - name: release
        seconds: 0.9
        fade: out
        human: {algorithm: keyframe, with: {keys: [{put: $self, on: $onto.top, spot: $at}], let_go: yes}}
        weights: *weights

  change_hands:
    help: Pass it to the other hand.
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    frees_hand: yes
    phases:
      - name: offer
        seconds: 0.8
        fade: in
        lasts_until: take
        human: {algorithm: keyframe, with: {keys: [&offered {put: $self, at: chest, offset: [0.31, 0, -0.17], turn: 20}]}}
        weights: {arm: 19}
      - name: reach
        hand: other
        seconds: 0.8
        overlap: 0.7
        fade: in
        human: &taking {algorithm: keyframe, with: {keys: [{<<: *offered, put: null, grip: $self.side}]}}
        weights: {arm: 19}
      - {name: take, hand: other, seconds: 0.25, human: *taking, weights: {arm: 19}, then: {take: $self.side}}
      - name: release
        seconds: 0.8
        fade: out
        human: {algorithm: keyframe, with: {keys: [*offered], let_go: yes}}
        weights: {arm: 19}
      - {name: withdraw, hand: other, seconds: 0.8, overlap: 0.8, fade: out, human: *taking, weights: {arm: 19}}

  hand_over:
    help: Take it to someone and give it to them, once they are standing or sitting still.
    parameters:
      to: {kind: person}
    hand: carrying
    needs: [$self.held]
    partner: {who: $to, does: pick_up, during: hold_out}
    phases:
      - name: offer
        seconds: 1.0
        fade: in
        human: &held_out
          algorithm: keyframe
          with: {keys: [&before {put: $self, before: $to, offset: [-0.47, 0, 0], turn: 10, spin: 30}]}
        weights: *weights
      - {name: hold_out, seconds: 0.6, human: *held_out, weights: *weights}
      - name: release
        seconds: 0.9
        fade: out
        human: {algorithm: keyframe, with: {keys: [*before], let_go: yes}}
        weights: *weights

  fill:
    help: Hold it under a tap, and work the tap with the free hand.
    parameters:
      from: {kind: object, offers: [spout, lever, flow, caught]}
    hand: carrying
    done_when: [$self.held, $self.level > 0.99]
    needs: [$self.held]
    provides: [$self.level > 0.99]
    phases:
      - name: present
        seconds: 1.0
        fade: in
        lasts_until: close_tap
        human: &under_spout
          algorithm: keyframe
          with: {keys: [{put: $self.rim, at: $from.spout, offset: [0, 0, -0.045], spin: 180}]}
        weights: *weights
      - name: reach
        hand: other
        seconds: 1.1
        overlap: 0.95
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $from.lever}]}}
        object: {algorithm: ramp, with: {to: {$from.caught: 1}}}
        weights: &arm_only {arm: 19}  # the trunk goes with the hand that holds the cup
      - &work_tap
        name: open_tap
        hand: other
        seconds: 0.45
        touch: $from.lever
        human: {algorithm: keyframe, with: {keys: [{grip: $from.lever}], drive: {$from.flow: 1}}}
        object: {algorithm: hinge, with: {states: [$from.flow]}}
        weights: *arm_only
      - <<: *work_tap
        name: pour
        seconds: 1.6
        human: {algorithm: keyframe, with: {keys: [{grip: $from.lever}], look: no}}
        object: {algorithm: ramp, with: {to: {$self.level: 1}}}
      - <<: *work_tap
        name: close_tap
        human: {algorithm: keyframe, with: {keys: [{grip: $from.lever}], drive: {$from.flow: 0}}}
      - name: release
        hand: other
        seconds: 1.0
        fade: out
        human: {algorithm: grasp, with: {grip: $from.lever, let_go: yes}}
        object: {algorithm: ramp, with: {to: {$from.caught: 0}}}
        weights: *arm_only
      - name: withdraw
        seconds: 1.0
        overlap: 1.0
        fade: out
        human: *under_spout
        weights: *weights

  drink:
    help: Raise it to the mouth and empty it.
    hand: carrying
    when: {$self.level > 0.01: $self is empty. Fill it first}
    needs: [$self.held]
    passing_speed: 0.8
    phases:
      - name: raise
        seconds: 1.2
        fade: in
        human:
          algorithm: keyframe
          # The near edge of the rim is the pivot, so the rim's middle lies one radius beyond it.
          with: {keys: [&at_lips {put: $self.rim, at: mouth, pivot: [0.036, 0, 0], tilt: 61, turn: 50,
                                 joints: {neck: [0, 14, 0], head: [0, -14, 0]}}]}
        weights: &drinking {arm: 19, neck: 4, head: 4}
      - name: sip
        seconds: 1.2
        human:
          algorithm: keyframe
          with:
            keys:
              - *at_lips
              - {<<: *at_lips, tilt: 71, joints: {neck: [0, 7, 0], head: [0, -19, 0]}, when: 0.7}
              - &drained {<<: *at_lips, tilt: 66, joints: {neck: [0, 10, 0], head: [0, -16, 0]}}
        object: {algorithm: ramp, with: {to: {$self.level: 0}}}
        weights: *drinking
      - name: lower
        seconds: 1.0
        fade: out
        human: {algorithm: keyframe, with: {keys: [*drained]}}
        weights: *drinking
