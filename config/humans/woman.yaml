format: 1
sex: female
height: 1.63
body_mass_index: 22.5
lengths: {hip_width: 0.106, shoulder_width: 0.192}
radii: {chest: 0.056, waist: 0.049, neck: 0.026, upper_arm: 0.021, forearm: 0.0165}
