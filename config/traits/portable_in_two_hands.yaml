format: 1
while_held:
  name: carry
  human: {algorithm: maintain_arm}
  object: {algorithm: follow_hand}
  weights: {arm: 19, fingers: <held_fingers>, spine: <leans>}

affordances:
  pick_up:
    help: Squat or lean to it, and lift it in both hands.
    hand: free
    done_when: [$self.held]
    when: {not $self.taken: someone else is holding $self}
    provides: [$self.held]
    phases:
      - name: reach
        hand: both
        seconds: 0.85
        fade: in
        human: {algorithm: both_hands, with: &up {grip: $self.<grip>, steps: yes}}
        weights: &weights
          <<: &arms {left_arm: 999, right_arm: 999, left_fingers: <acting_fingers>, right_fingers: <acting_fingers>}
          spine: 99
          pelvis: 99
        then: {take: $self.<grip>}
      - {name: lift, hand: both, seconds: 0.9, human: {algorithm: heave, with: *up}, weights: *weights}
      - {name: step_back, alongside: yes, hand: both, seconds: 0.9, human: {algorithm: step_with_load, with: *up}}
      - &shift
        name: shift
        seconds: 0.6
        lets_go: yes
        human: {algorithm: regrip, with: *up}
        weights: *arms
        then: {take: $self.<grip>}
      - &follow {<<: *shift, name: follow, hand: other, human: {algorithm: regrip, with: {<<: *up, second: yes}}}

  put_down:
    help: Carry it to a table or a shelf, and set it there.
    parameters: &where
      onto: {kind: object, offers: [top]}
      at: {kind: spot, optional: yes, help: "X,Y in the world"}
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    provides: [not $self.held]
    frees_hand: yes
    phases:
      - name: lower
        hand: both
        seconds: 1.15
        human:
          algorithm: heave
          with: &onto {grip: $self.<grip>, on: $onto.top, spot: $at, regrip: change_grip, steps: yes}
        weights: *weights
        then: {leave_on: $onto.top}
      - {name: step_in, alongside: yes, hand: both, seconds: 1.15, human: {algorithm: step_with_load, with: *onto}}
      - {name: release, hand: both, seconds: 1.0, fade: out, human: {algorithm: both_hands, with: *onto}, weights: *weights}

  drop:
    help: Let go of it here, or over something, and let it fall.
    parameters:
      into: {kind: object, optional: yes, help: "such as a bin"}
      onto: {kind: object, optional: yes, help: the same as `into`}
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    phases:
      - name: hold_away
        hand: both
        seconds: 0.7
        fade: in
        human: &releasing {algorithm: release, with: &over {over: [$into, $onto]}}
        weights: *arms
      - name: free_fall
        hand: both
        seconds: 1.4
        lets_go: yes
        object: {algorithm: free_fall, with: {<<: *over, slips: 0.2}}
        then: {lands: yes}
      - {name: open_hand, alongside: yes, hand: both, seconds: 0.6, human: *releasing, weights: *arms}
      - {name: withdraw, hand: both, seconds: 1.0, fade: out, human: *releasing, weights: *arms}

  change_grip:
    help: Change the grip for a surface, as `put_down` does automatically.
    parameters: *where
    hand: carrying
    when: {$self.held: the person is not holding $self. Use `pick_up $self` first}
    phases:
      - {<<: *shift, human: {algorithm: regrip, with: *onto}}
      - {<<: *follow, human: {algorithm: regrip, with: {<<: *onto, second: yes}}}

  hand_over:
    help: Take it to someone who stands, and give it into both their hands; or set it on a robot.
    parameters:
      to: {kind: person}
    hand: carrying
    needs: [$self.held]
    partner: {who: $to, does: receive, during: hold_out}
    phases:
      - {name: offer, hand: both, human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: arms, to: $to}}, weights: *arms}
      - {name: hold_out, lets_go: yes, human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: right_hand, to: $to}}, weights: *arms}
      - {name: release, hand: both, human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: left_hand, to: $to}}, weights: *arms}

  receive:
    help: Take it from someone, as `hand_over` does automatically.
    hand: free
    when:  # only a hand-over gets past this
      $self.held < 0: $self is received only when someone does `hand_over $self`
    phases:
      - name: reach
        hand: other
        human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: left_hand}}
        weights: *arms
        then: {take: $self.<grip>}
      - {name: follow, human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: right_hand}}, weights: *arms, then: {take: $self.<grip>}}
      - {name: draw_in, hand: both, human: {algorithm: both_hands, with: {grip: $self.<grip>, passes: arms}}, weights: *arms}

  change_hands:
    help: It is carried in both hands, so this is refused.
    when:
      $self.held < 0: "$self is held in both hands, so it cannot change hands. For one hand, give it `portable: {hands: 1}`"
    phases: [{name: refuse, seconds: 1}]
