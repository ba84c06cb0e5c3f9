format: 1
affordances:
  load:
    help: Put an object between its fingers, as `hand_over` does automatically.
    parameters:
      with: {kind: object, help: what one hand carries}
    hand: free
    tool: with
    when: {not $self.loaded: $self holds something already. Take that from it first}
    phases:
      - name: offer
        seconds: 1.3
        fade: in
        human: {algorithm: keyframe, with: {keys: [&between {put: $with, between: $self}]}}
        weights: &weights {arm: 19, fingers: 19, spine: 19, pelvis: 9, other_arm: 1}
        then: {leave_on: $self.grasp}
      - name: release
        seconds: 1.0
        fade: out
        human: {algorithm: keyframe, with: {keys: [*between], let_go: yes}}
        weights: *weights
