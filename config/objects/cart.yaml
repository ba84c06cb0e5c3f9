format: 1
help: A trolley on castors, with its bar at the back. Objects rest on it, and ride along.
parameters:
  size: {default: [0.8, 0.54, 0.78], names: [depth, width, height], range: [0.4, 1.4]}
require:
  height < 0.9: its top must be below its bar, which is 1 m up
let:
  bar: -depth / 2 - 0.09

shapes:
  top: {box: [depth, width, 0.03], at: [0, 0, height - 0.015], color: &deck "#d9a521"}
  tray: {box: [depth, width, 0.03], at: [0, 0, 0.17], color: *deck}
  post: {box: [0.025, 0.025, height - 0.14], at: [depth / 2 - 0.02, width / 2 - 0.02, height / 2 + 0.05], mirror: xy, color: &frame "#555b61"}
  castor: {cylinder: [0.11, 0.03], at: [depth / 2 - 0.07, width / 2 - 0.05, 0.055], rpy: [90, 0, 0], mirror: xy, color: "#222428"}
  fork: {box: [0.04, 0.045, 0.07], at: [depth / 2 - 0.06, width / 2 - 0.05, 0.125], mirror: xy, color: *frame}
  stay:
    cylinder: [0.022, "hypot(0.11, 1.02 - height)"]
    at: [bar + 0.055, width / 2 - 0.012, 0.49 + height / 2]
    rpy: [0, "-atan2(0.11, 1.02 - height)", 0]
    mirror: y
    color: *frame
  bar: {cylinder: [0.028, width], at: [bar, 0, 1], rpy: [90, 0, 0], color: "#222428"}

surfaces:
  top: {at: [0, 0, height], size: [depth, width]}
grips:
  bar: {at: [bar, 0, 1], apart: width - 0.17, axis: [0, 1, 0], fingers: [1, 0, -0.15], palm: [0, 0.2, -1], radius: 0.017}

affordances:
  push: &push
    help: Push it somewhere, backing up where it cannot turn.
    parameters:
      to: {kind: place, help: "an object or a person to stop at, or X,Y for its middle"}
      speed: {default: 0.9, range: [0.3, 1.3], help: m/s}
    hand: free
    when: {not $self.taken: someone else is using $self}
    phases:
      - &reach
        name: reach
        hand: both
        seconds: 1.05  # so that the release of a push just before has faded away
        fade: in
        human: {algorithm: both_hands, with: {grip: $self.bar, room: 0.42}}
        weights: {left_arm: 39, right_arm: 39, spine: 39, pelvis: 39}
      - &move
        name: push
        hand: both
        touch: $self.bar
        human: {algorithm: push, with: {grip: $self.bar, room: 0.42, to: $to, speed: $speed}}
        object: {algorithm: follow_hand, with: {level: yes}}
      - &release {<<: *reach, name: release, seconds: 0.9, fade: out}
  pull:
    <<: *push
    help: Pull it somewhere, walking backward.
    phases:
      - *reach
      - {<<: *move, name: pull, human: {algorithm: push, with: {grip: $self.bar, room: 0.42, to: $to, speed: $speed, pulls: yes}}}
      - *release
