format: 1
help: A pinhole camera for colour and depth. Its lens is at its origin, and it looks along its x axis.
parameters:
  pixels: {default: [640, 480], names: [width, height], range: [16, 4096], unit: pixels}
  fov: {default: 70, range: [5, 150], unit: degrees}
  near: {default: 0.05, range: [0.01, 10]}
  far: {default: 50, range: [0.1, 65]}
  rate: {default: 10, range: [0.1, 100], unit: Hz}
require:
  width % 1 == 0 and height % 1 == 0: "`pixels` is [width, height], in whole numbers"
  near < far: "`near` must be less than `far`"
mount: {at: [-0.031, 0, 0]}

shapes:
  barrel: {cylinder: [0.02, 0.008], at: [-0.005, 0, 0], rpy: [0, 90, 0], color: "#2f6fb5", solid: no}
  housing: {box: [0.022, 0.04, 0.028], at: [-0.02, 0, 0], color: "#1c1e22", solid: no}

camera:
  pixels: [width, height]
  fov: fov
  near: near
  far: far
  rate: rate
