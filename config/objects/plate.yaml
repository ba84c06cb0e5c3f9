format: 1
help: A dinner plate. Its `food` is 1 with a meal on it, and 0 when it is empty. Objects rest on it.
traits:
  portable: {grip: rim}
  surface: {find: no}
  food: {served_at: meal}
  washable: {rinsed: food}
mass: 0.45
state: {food: 1}

parts:
  meal: {joint: stretch, axis: [1, 1, 1], at: [0, 0, 0.008], state: food}

shapes:
  well: {cylinder: [0.17, 0.008], at: [0, 0, 0.004], color: &china "#f4f2ec"}
  side: {tube: [0.19, 0.016, 0.014], at: [0, 0, 0.014], color: *china}
  rim: {tube: [0.24, 0.006, 0.03], at: [0, 0, 0.023], color: "#dbe7f2"}
  steak: {part: meal, cylinder: [0.08, 0.018], at: [0.028, 0.015, 0.009], color: "#8a4a28", solid: no}
  potato: {part: meal, sphere: 0.034, at: [-0.04, 0.035, 0.015], repeat: {count: 3, by: [-0.004, -0.03, 0]}, color: "#ecc55c", solid: no}
  greens: {part: meal, sphere: 0.026, at: [-0.012, -0.052, 0.011], repeat: {count: 3, by: [0.022, 0.004, 0]}, color: "#4c9a34", solid: no}

frames:
  meal: {at: [0, 0, 0.016]}
surfaces:
  top: {at: [0, 0, 0.008], size: [0.115, 0.115]}
grips:
  rim:  # from any side
    - &pinch {style: pinch, at: [0.112, 0, 0.024], fingers: [-1, 0, -0.2], palm: [0, -0.3, -1], radius: 0.01, spin: 45, pivot: 45}
    - {<<: *pinch, at: [-0.112, 0, 0.024], fingers: [1, 0, -0.2], palm: [0, 0.3, -1]}
    - {<<: *pinch, at: [0, 0.112, 0.024], fingers: [0, -1, -0.2], palm: [0.3, 0, -1]}
    - {<<: *pinch, at: [0, -0.112, 0.024], fingers: [0, 1, -0.2], palm: [-0.3, 0, -1]}

affordances:
  wipe: null  # it is washed instead
  pick_up: {passing_speed: 0, phases: {grasp: {seconds: 0.22}}}
  put_down: {phases: {lower: {seconds: 1.4}, release: {seconds: 1.1}}}
