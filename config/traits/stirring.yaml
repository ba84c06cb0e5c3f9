format: 1
state: {stirred: 0}

affordances:
  stir:
    help: Stir it with a spoon.
    parameters:
      with: {kind: object, offers: [scoop], help: a spoon}
      seconds: {default: 4, range: [1, 600]}
    hand: free
    tool: with
    when:
      not $self.held: $self is in a hand. Use `put_down $self` first
      not $self.taken: someone else is using $self
    phases:
      - name: bring_over
        seconds: 1.0
        fade: in
        human:
          algorithm: keyframe
          with:
            feet_follow: no
            keys: [&over {put: $with.scoop, by_frame: yes, at: $self.<rim>, spin: 180, dip: <arriving>, shift: [0, 0, 0.05]}]
        weights: &weights {arm: 19, spine: 19, pelvis: 9}
      - name: take_hold
        hand: spare
        alongside: yes
        seconds: 1.0
        fade: in
        human: &on_grip {algorithm: keyframe, with: {keys: [{grip: $self.<grip>}], look: no}}
        weights: &holding {arm: 19, fingers: 19}
      - name: dip_in
        seconds: 0.8
        human:
          algorithm: keyframe
          with:
            keys:
              - *over
              - &at_the_rim {<<: *over, dip: <dip>, shift: [0, 0, 0.005]}
              - &inside {<<: *at_the_rim, shift: [<ahead>, 0, -<depth>]}
        weights: *weights
      - {name: close_hand, hand: spare, alongside: yes, seconds: 0.8, human: {algorithm: grasp, with: {grip: $self.<grip>}}, weights: *holding}
      - name: go_round
        seconds: $seconds
        human:
          algorithm: stroke
          with:
            keys: [*inside]
            period: 0.8
            loop:
              - {shift: [<round>, 0, 0]}
              - {shift: [0, -<round>, 0]}
              - {shift: [-<round>, 0, 0]}
              - {shift: [0, <round>, 0]}
        object: {algorithm: ramp, with: {to: {$self.stirred: 1}}}
        weights: *weights
      - name: hold_still
        hand: spare
        alongside: yes
        seconds: $seconds
        lasts_until: lift_out
        touch: $self.<grip>
        human: *on_grip
        weights: *holding
      - {name: lift_out, seconds: 0.8, human: {algorithm: keyframe, with: {keys: [*inside, *at_the_rim, *over]}}, weights: *weights}
      - {name: bring_back, seconds: 0.9, fade: out, human: {algorithm: keyframe, with: {keys: [*over]}}, weights: *weights}
      - name: let_go
        hand: spare
        alongside: yes
        seconds: 0.9
        fade: out
        human: {algorithm: grasp, with: {grip: $self.<grip>, let_go: yes}}
        weights: *holding
