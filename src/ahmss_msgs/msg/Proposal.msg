# One human algorithm's posture, and the contacts that must survive the blend. See ahmss_core.goals.
float64[] posture
float64 strength
FootGoal[<=2] feet
HandGoal[] hands
GazeGoal[<=1] gaze
float64[3] shift
LegGoal[<=2] legs
