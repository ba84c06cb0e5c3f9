format: 1
help: A light for cameras' pictures, to mount with `attached_to`. A spot and a sun shine along its x axis.
parameters:
  kind: {default: point, choices: {point: 0, spot: 1, sun: 2}}
  color: {default: [1, 1, 1], names: [red, green, blue], range: [0, 1], unit: of full brightness}
  temperature: {default: 6500, range: [1500, 15000], unit: K}
  intensity: {default: 1, range: [0, 10], unit: times the usual}
  angle: {default: 60, range: [5, 170], unit: degrees}
let:
  has_bulb: kind != 2
state: {power: 1}
mount: {at: [-0.07, 0, 0]}

parts:
  glow: {joint: stretch, axis: [1, 1, 1], at: [-0.04, 0, 0], state: power}

shapes:
  bulb: {sphere: 0.05, at: [-0.04, 0, 0], repeat: {count: has_bulb}, color: "#d8d5cc", solid: no}
  glow: {part: glow, sphere: 0.06, repeat: {count: has_bulb}, color: "#fff4d6", glows: yes, solid: no}

lights:
  bulb: {kind: kind, color: [red, green, blue], temperature: temperature, intensity: intensity, angle: angle, state: power}
