format: 1
extends: chair
help: A round stool. Whoever sits on it faces its heading.

shapes:
  seat: {box: null, cylinder: [0.36, 0.04], color: "#b98a5a"}
  leg: {box: null, cylinder: [0.028, seat_height - 0.04], at: [0.11, 0.11, seat_height / 2 - 0.02], color: &steel "#4b5158"}
  rung: {cylinder: [0.016, 0.22], at: [0.11, 0, 0.4 * seat_height], rpy: [90, 0, 0], mirror: x, color: *steel}
  side_rung: {cylinder: [0.016, 0.22], at: [0, 0.11, 0.4 * seat_height], rpy: [0, 90, 0], mirror: y, color: *steel}
  post: null
  back: null

surfaces:
  seat: {size: [0.34, 0.34]}
grips:
  back:
    - &under_the_rim {at: [-0.165, 0, seat_height - 0.02], axis: [0, 1, 0], radius: 0.036, fingers: [0.2, 0, -1], palm: [1, 0, 0.2], spin: 20}
    - {<<: *under_the_rim, at: [-0.082, 0.143, seat_height - 0.02], axis: [0.87, 0.5, 0], fingers: [0.1, -0.17, -1], palm: [0.5, -0.87, 0.2]}
    - {<<: *under_the_rim, at: [-0.082, -0.143, seat_height - 0.02], axis: [-0.87, 0.5, 0], fingers: [0.1, 0.17, -1], palm: [0.5, 0.87, 0.2]}
    # Under a table there is no room to come at it from above.
    - {<<: *under_the_rim, at: [-0.188, 0, seat_height - 0.01], style: pinch, radius: 0.02, fingers: [1, 0, -0.5], palm: [0, -0.15, -1], spin: 45}
stances:
  - {at: [0.54, 0], heading: 180}

affordances:
  stand_up: {help: Rise from the stool.}
