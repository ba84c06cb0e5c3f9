format: 1
help: >-
  An upright ladder that is climbed facing along its heading. Its top rung is level with the floor that it leads to.
  Put it at that floor's edge, or up to 0.4 m before it.
parameters:
  height: {default: 2.8, range: [0.8, 18]}
  width: {default: 0.6, range: [0.4, 0.8], help: between the side rails}
let:
  rungs: height // 0.301 + 1 # so they are at most 0.3 m apart
  pitch: height / rungs
  back: -0.12 # the rungs stand off by so much, which leaves room for toes and fingers at a wall
  handhold: 1.1 # the stiles go on so far above the top
leads_up: {parameters: {height: climb}}

shapes:
  rung:
    cylinder: [0.03, width]
    at: [back, 0, pitch - 0.015]
    rpy: [90, 0, 0]
    repeat: {count: rungs, by: [0, 0, pitch]}
    color: "#8d959e"
  stile:
    cylinder: [0.04, height + handhold]
    at: [back, width / 2 + 0.02, (height + handhold) / 2]
    mirror: y
    color: "#d9a521"
