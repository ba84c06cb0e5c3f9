format: 1
help: The ground at z = 0. Every scenario has one.
placement: {at: [0, 0]}
frames:
  ground: {at: [0, 0, 0]}  # a parameter that `offers` this is the floor
surfaces:
  top: {at: [0, 0, 0], size: [20000, 20000]}

while_supporting:
  name: stand
  human: {algorithm: idle}
  weights: {all: 1}
postures:
  crouching:
    name: crouching
    human: {algorithm: idle, with: {posture: crouching}}
    weights: &low {all: 1, left_arm: 0.1, right_arm: 0.1, pelvis: 0.3, legs: 1000}
  kneeling:
    name: kneeling
    human: {algorithm: idle, with: {posture: kneeling}}
    weights: *low
  on_all_fours:
    name: on_all_fours
    human: {algorithm: hold_posture, with: {posture: all_fours}}
    weights: {all: 1}
  lying:
    name: lying
    human: {algorithm: hold_posture}
    weights: {all: 1}

# Each person's own affordances, in ../person.yaml, are offered along with these.
affordances:
  walk:
    help: Walk to an object or a spot, around whatever is in the way.
    parameters:
      to: {kind: place, help: "an object, a person, X,Y or X,Y,HEIGHT"}
      speed: {default: 1.3, range: [0.3, 2.0], help: m/s}
      heading: {optional: yes, range: [-3600, 3600], help: "the way to face at the end, in degrees"}
    needs: [$self.supports]
    brings_to_stance: yes
    phases:
      - name: walk
        human: {algorithm: walk, with: {to: $to, speed: $speed, heading: $heading, climbs_by: climb}}
        weights: {all: 1}
  run:
    help: Run to an object or a spot, and slow down for corners, doors and people.
    parameters:
      to: {kind: place, help: "an object, a person, or X,Y"}
      speed: {default: 3, range: [2, 5], help: m/s}
      heading: {optional: yes, range: [-3600, 3600], help: "the way to face at the end, in degrees"}
    needs: [$self.supports]
    brings_to_stance: yes
    phases:
      - name: run
        human: {algorithm: run, with: {to: $to, speed: $speed, heading: $heading, climbs_by: climb}}
        weights: {all: 1}
        limits: run
  climb:
    help: Go up a ladder from below it, or down it from above.
    parameters:
      ladder: {kind: object, help: "a ladder, or an object that has one"}
      to: {kind: place, optional: yes, help: "a place near which to get off, where there is a choice"}
    aimed_at: ladder
    one_at_a_time: yes
    needs: [$self.supports]
    phases:
      - name: climb
        human: {algorithm: climb, with: {ladder: $ladder, to: $to, walks_by: walk}}
        weights: {all: 1, pelvis: 9, legs: 9}
        posture: climbing
        then: {support: $self, posture: standing}
  steer:
    help: Walk at a velocity that is given live, as on cmd_vel.
    parameters:
      seconds: {default: 3600, range: [0.1, 3600]}
    needs: [$self.supports]
    phases:
      - name: steer
        human: {algorithm: steer, with: {seconds: $seconds}}
        weights: {all: 1}
