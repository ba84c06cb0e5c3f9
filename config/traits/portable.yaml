format: 1
while_held:
  name: carry
  human: {algorithm: maintain_arm}
  object: {algorithm: follow_hand}
  weights: {arm: 9, fingers: <held_fingers>, spine: <leans>}

affordances:
  pick_up:
    help: Take it in a free hand, and keep it.
    hand: free
    done_when: [$self.held]
    when: {not $self.taken: someone else is holding $self}
    provides: [$self.held]
    passing_speed: <passing_speed>
    phases:
      - name: reach
        seconds: 1.0
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $self.<grip>}]}}
        weights: &weights {arm: 19, fingers: <acting_fingers>, spine: 19, pelvis: 9, other_arm: 1}
      - name: grasp
        seconds: <grasp>
        human: &closed {algorithm: grasp, with: {grip: $self.<grip>}}
        weights: *weights
        then: {take: $self.<grip>}
      - name: lift
        seconds: <lift>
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
        seconds: <lower>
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

  drop:
    help: Let go of it here, or over something, and let it fall.
    parameters:
      into: {kind: object, optional: yes, help: "such as a bin"}
      onto: {kind: object, optional: yes, help: the same as `into`}
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    passing_speed: 2
    phases:
      - name: hold_away
        seconds: 0.85
        fade: in
        human: &releasing {algorithm: release, with: &over {over: [$into, $onto], slips: 0.2}}
        weights: *weights
      - {name: free_fall, seconds: 1.3, lets_go: yes, object: {algorithm: free_fall, with: *over}, then: {lands: yes}}
      - {name: open_hand, alongside: yes, seconds: 0.6, human: *releasing, weights: *weights}
      - {name: withdraw, seconds: 0.9, fade: out, human: *releasing, weights: *weights}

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
        human: {algorithm: keyframe, with: {keys: [&offered {put: $self, at: chest, offset: [<offered_ahead>, 0, -0.17], turn: 20}]}}
        weights: &arm {arm: 19, fingers: <acting_fingers>}
      - name: reach
        hand: other
        seconds: 0.8
        overlap: 0.7
        fade: in
        human: &taking {algorithm: keyframe, with: {keys: [{<<: *offered, put: null, grip: $self.<grip>}]}}
        weights: *arm
      - {name: take, hand: other, seconds: 0.25, human: *taking, weights: *arm, then: {take: $self.<grip>}}
      - name: release
        seconds: 0.8
        fade: out
        human: {algorithm: keyframe, with: {keys: [*offered], let_go: yes}}
        weights: *arm
      - {name: withdraw, hand: other, seconds: 0.8, overlap: 0.8, fade: out, human: *taking, weights: *arm}

  hand_over:
    help: Give it to a person or a robot, once they keep still.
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
