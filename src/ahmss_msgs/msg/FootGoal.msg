float64[3] ball
float64 yaw
float64 pitch
float64 toe_pitch
