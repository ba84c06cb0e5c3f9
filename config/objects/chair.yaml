format: 1
help: A chair with a back and no arms.
parameters:
  seat_height: {default: 0.45, range: [0.3, 0.7]}

shapes:
  seat: {box: [0.42, 0.44, 0.04], at: [0, 0, seat_height - 0.02], color: "#3f6f8f"}
  leg: {box: [0.035, 0.035, seat_height - 0.04], at: [0.18, 0.195, seat_height / 2 - 0.02], mirror: xy, color: "#7a5636"}
  post: {box: [0.03, 0.035, 0.46], at: [-0.225, 0.195, seat_height + 0.19], rpy: [0, -8, 0], mirror: y, color: "#7a5636"}
  back: {box: [0.025, 0.42, 0.22], at: [-0.222, 0, seat_height + 0.32], rpy: [0, -8, 0], color: "#3f6f8f"}

surfaces:
  seat: {at: [0, 0, seat_height], size: [0.42, 0.44]}
stances:
  - {at: [0.58, 0], heading: 180}

while_supporting:
  name: seated
  human: {algorithm: idle, with: {seat: $self.seat}}
  weights: &seated {all: 1, pelvis: 9, legs: 9}

affordances:
  sit:
    help: Turn round and sit down.
    parameters: &captured
      clip: {kind: word, optional: yes, help: a clip of the motion library to do it by}
      query: {kind: word, optional: yes, help: "or the clip that matches these terms, joined by commas"}
    done_when: [$self.supports]
    when: {not $self.taken: someone else is sitting on $self}
    needs: [floor.supports]
    provides: [$self.supports]
    phases:
      - name: sit
        human:
          algorithm: clip
          motion: {name: $clip, query: $query}
          with: {clip: {include: ../clips/sit_down.yaml}, onto: $self.seat}
        weights: *seated
        then: {support: $self}
  stand_up:
    help: Rise from the chair.
    parameters: *captured
    done_when: [floor.supports]
    when: {$self.supports: the person is sitting on something other than $self}
    provides: [floor.supports]
    phases:
      - name: stand_up
        human:
          algorithm: clip
          motion: {name: $clip, query: $query}
          with: {clip: {include: ../clips/stand_up.yaml}, off: $self.seat}
        weights: *seated
        then: {support: floor}
