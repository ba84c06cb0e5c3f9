# The body that everyone starts from. Another human file gives only what differs.
format: 1
sex: male
height: 1.72
body_mass_index: 23.5  # gives the mass, where none is stated

# Shares of stature, between joint centres. After Drillis and Contini.
lengths:
  ankle_height: 0.039
  shank: 0.246
  thigh: 0.245
  neck: 0.062
  head: 0.103  # from the top of the neck to the crown
  hip_width: 0.10
  shoulder_width: 0.20
  upper_arm: 0.162
  forearm: 0.146
  hand: 0.108
  foot: 0.152

# Of the collision capsules, as shares of stature. Our estimates. Mass thickens the trunk and limbs.
radii:
  head: 0.048
  neck: 0.029
  chest: 0.060
  waist: 0.054
  pelvis: 0.058
  thigh: 0.037
  shank: 0.026
  foot: 0.020
  toes: 0.011
  upper_arm: 0.023
  forearm: 0.018
  palm: 0.008
  finger: 0.005

# Forward, left and up from the head joint, as shares of stature. Our estimates.
face:
  nose: [0.066, 0, 0.020]
  mouth: [0.056, 0, 0.0]
  left_eye: [0.048, 0.018, 0.039]
  left_ear: [-0.002, 0.045, 0.028]

# Degrees of swing about x (forward) and y (left), and of twist about z (up), for the left side.
# Limbs follow the AAOS ranges. The trunk's and neck's are approximate, and shared among their joints.
ranges:
  pelvis:   {x: [-180, 180], y: [-180, 180]}  # its tilt in the world, so that a clip can lie or crawl
  spine1:   {x: [-12, 12], y: [-9, 30], z: [-10, 10]}
  spine2:   {x: [-12, 12], y: [-8, 27], z: [-17, 17]}
  spine3:   {x: [-11, 11], y: [-8, 23], z: [-18, 18]}
  neck:     {x: [-25, 25], y: [-20, 27], z: [-32, 32]}
  head:     {x: [-20, 20], y: [-25, 18], z: [-40, 40]}
  collar:   {x: [-8, 25], z: [-20, 15]}
  shoulder: {x: [-40, 155], y: [-165, 60], z: [-70, 90]}
  elbow:    {y: [-150, 0], z: [-80, 80]}
  wrist:    {x: [-80, 70], y: [-20, 30]}
  hip:      {x: [-30, 45], y: [-125, 30], z: [-45, 45]}
  knee:     {y: [0, 130]}
  ankle:    {x: [-35, 25], y: [-20, 50], z: [-15, 15]}
  foot:     {y: [-80, 10]}

# From de Leva (1996). Mass is a percentage of the body's. The centre and the radii of gyration
# (sagittal, transverse, long) are percentages of the segment's length.
masses:
  male:
    head:         {mass: 6.94,  centre: 50.0, gyration: [30.3, 31.5, 26.1]}
    upper_trunk:  {mass: 15.96, centre: 30.0, gyration: [71.6, 45.4, 65.9]}
    middle_trunk: {mass: 16.33, centre: 45.0, gyration: [48.2, 38.3, 46.8]}
    lower_trunk:  {mass: 11.17, centre: 61.2, gyration: [61.5, 55.1, 58.7]}
    upper_arm:    {mass: 2.71,  centre: 57.7, gyration: [28.5, 26.9, 15.8]}
    forearm:      {mass: 1.62,  centre: 45.7, gyration: [27.6, 26.5, 12.1]}
    hand:         {mass: 0.61,  centre: 36.2, gyration: [28.8, 23.5, 18.4]}
    thigh:        {mass: 14.16, centre: 41.0, gyration: [32.9, 32.9, 14.9]}
    shank:        {mass: 4.33,  centre: 44.0, gyration: [25.1, 24.6, 10.2]}
    foot:         {mass: 1.37,  centre: 44.2, gyration: [25.7, 24.5, 12.4]}
  female:
    head:         {mass: 6.68,  centre: 48.4, gyration: [27.1, 29.5, 26.1]}
    upper_trunk:  {mass: 15.45, centre: 20.8, gyration: [74.6, 50.2, 71.8]}
    middle_trunk: {mass: 14.65, centre: 45.1, gyration: [43.3, 35.4, 41.5]}
    lower_trunk:  {mass: 12.47, centre: 49.2, gyration: [43.3, 40.2, 44.4]}
    upper_arm:    {mass: 2.55,  centre: 57.5, gyration: [27.8, 26.0, 14.8]}
    forearm:      {mass: 1.38,  centre: 45.6, gyration: [26.1, 25.7, 9.4]}
    hand:         {mass: 0.56,  centre: 34.3, gyration: [24.4, 20.8, 15.4]}
    thigh:        {mass: 14.78, centre: 36.1, gyration: [36.9, 36.4, 16.2]}
    shank:        {mass: 4.81,  centre: 43.5, gyration: [26.7, 26.3, 9.2]}
    foot:         {mass: 1.29,  centre: 40.1, gyration: [29.9, 27.9, 13.9]}
