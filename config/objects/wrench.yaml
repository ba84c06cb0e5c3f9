format: 1
help: A combination wrench. It lies flat, across its heading.

shapes:
  shank: {box: [0.022, 0.17, 0.01], at: [0, 0, 0.005], color: &steel "#c3c8ce"}
  ring: {tube: [0.042, 0.012, 0.008], at: [0, -0.1, 0.006], color: *steel}
  head: {box: [0.046, 0.018, 0.01], at: [0, 0.087, 0.005], color: *steel}
  jaw: {box: [0.012, 0.03, 0.01], at: [0.018, 0.106, 0.005], mirror: x, color: *steel}

grips:
  shank:  # from either side
    - &pinch {style: pinch, at: [0, 0, 0.008], fingers: [-1, 0, -0.35], palm: [0, -0.15, -1], radius: 0.011, spin: 60, pivot: 50}
    - {<<: *pinch, fingers: [1, 0, -0.35], palm: [0, 0.15, -1]}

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
    phases:
      - name: reach
        seconds: 1.1
        fade: in
        human: {algorithm: keyframe, with: {keys: [{grip: $self.shank}]}}
        weights: &weights {arm: 19, spine: 19, pelvis: 9, other_arm: 1}
      - name: grasp
        seconds: 0.22
        human: &closed {algorithm: grasp, with: {grip: $self.shank}}
        weights: *weights
        then: {take: $self.shank}
      - {name: lift, seconds: 1.0, fade: out, human: *closed, weights: *weights}

  put_down:
    help: Lay it on a free spot near the person.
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
        human: &lying {algorithm: keyframe, with: {keys: [{put: $self, on: $onto.top, spot: $at}]}}
        weights: *weights
      - {name: settle, seconds: 0.12, human: *lying, weights: *weights, then: {leave_on: $onto.top}}
      - name: release
        seconds: 0.9
        fade: out
        human: {algorithm: keyframe, with: {keys: [{put: $self, on: $onto.top, spot: $at}], let_go: yes}}
        weights: *weights
