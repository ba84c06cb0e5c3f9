format: 1
help: A chair with a back and no arms. At a table it is drawn out, and shuffled in and back.
parameters:
  seat_height: {default: 0.45, range: [0.3, 0.7]}

shapes:
  seat: {box: [0.42, 0.44, 0.04], at: [0, 0, seat_height - 0.02], color: "#3f6f8f"}
  leg: {box: [0.035, 0.035, seat_height - 0.04], at: [0.18, 0.195, seat_height / 2 - 0.02], mirror: xy, color: "#7a5636"}
  post: {box: [0.03, 0.035, 0.46], at: [-0.225, 0.195, seat_height + 0.19], rpy: [0, -8, 0], mirror: y, color: "#7a5636"}
  back: {box: [0.025, 0.42, 0.22], at: [-0.222, 0, seat_height + 0.32], rpy: [0, -8, 0], color: "#3f6f8f"}

surfaces:
  seat: {at: [0, 0, seat_height], size: [0.42, 0.44]}
grips:
  # A type that extends this one stays put if the grip is off its shapes, or if it is as large as a sofa.
  back:
    - &over_the_top {at: [-0.236, 0, seat_height + 0.41], axis: [0, 1, 0], radius: 0.044, fingers: [0.63, 0, -0.77], palm: [-0.77, 0, -0.63], spin: 20}
    - {<<: *over_the_top, at: [-0.236, 0.11, seat_height + 0.41]}
    - {<<: *over_the_top, at: [-0.236, -0.11, seat_height + 0.41]}
    - &level {<<: *over_the_top, radius: 0.038, fingers: [0.92, 0, -0.39], palm: [-0.39, 0, -0.92]}
    - {<<: *level, at: [-0.236, 0.11, seat_height + 0.41]}
    - {<<: *level, at: [-0.236, -0.11, seat_height + 0.41]}
    - &corner {at: [-0.236, 0.17, seat_height + 0.414], axis: [0.71, 0.71, 0], radius: 0.044, fingers: [0.65, -0.65, -0.39], palm: [-0.28, 0.28, -0.92], spin: 20}
    - {<<: *corner, at: [-0.236, -0.17, seat_height + 0.414], axis: [-0.71, 0.71, 0], fingers: [0.65, 0.65, -0.39], palm: [-0.28, -0.28, -0.92]}
stances:
  - {at: [0.58, 0], heading: 180}

while_supporting:
  name: seated
  human: {algorithm: idle, with: {seat: $self.seat}}
  weights: {all: 1, left_arm: 0.1, right_arm: 0.1, pelvis: 0.3, legs: 9}  # a far reach tips the pelvis

affordances:
  sit:
    help: Turn round and sit down, and shuffle in if there is a table.
    parameters: &captured
      clip: {kind: word, optional: yes, help: a clip of the motion library to do it by}
      query: {kind: word, optional: yes, help: "or the clip that matches these terms, joined by commas"}
    done_when: [$self.supports]
    when: {not $self.taken: someone else is sitting on $self}
    needs: [floor.supports]
    provides: [$self.supports]
    failing_that: draw_out
    phases:
      - name: sit
        human:
          algorithm: clip
          motion: {name: $clip, query: $query}
          with: {clip: {include: ../clips/sit_down.yaml}, onto: $self.seat, moved_by: $self.back}
        weights: &seated {all: 1, pelvis: 9, legs: 9}
        then: {support: $self}
      - name: shuffle_in
        human: {algorithm: shuffle, with: {seat: $self.seat, moved_by: $self.back, way: in}}
        object: {algorithm: follow_pelvis}
        weights: *seated
  stand_up:
    help: Rise from the chair.
    parameters: *captured
    done_when: [floor.supports]
    when: {$self.supports: the person is sitting on something other than $self}
    provides: [floor.supports]
    failing_that: push_back
    phases:
      - name: stand_up
        human:
          algorithm: clip
          motion: {name: $clip, query: $query}
          with: {clip: {include: ../clips/stand_up.yaml}, off: $self.seat, moved_by: $self.back}
        weights: *seated
        then: {support: floor}
  draw_out:
    help: Pull it back from a table, until there is room to sit down.
    hand: free
    needs_room: 0.95
    when: {not $self.taken: someone else is using $self, not $self.supports: the person is sitting on $self}
    phases:
      - &reach
        name: reach
        seconds: 0.7
        fade: in
        human: &drawing {algorithm: draw_seat, with: {seat: $self.seat, moved_by: $self.back}}
        weights: {arm: 39, spine: 39, pelvis: 39, other_arm: 39}
      - name: pull
        touch: $self.back
        human: *drawing
        object: {algorithm: follow_hand, with: {level: yes, slides: yes}}
      - {<<: *reach, name: release, seconds: 0.6, fade: out}
  push_back:
    help: Push it back from a table while sitting on it, until there is room to rise.
    needs_room: 0.95
    when: {$self.supports: the person is not sitting on $self}
    phases:
      - name: push_back
        human: {algorithm: shuffle, with: {seat: $self.seat, moved_by: $self.back, way: out}}
        object: {algorithm: follow_pelvis}
        weights: *seated
