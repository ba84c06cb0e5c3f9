string id
# Laid out as in ahmss_core.skeleton: the pelvis's position, joint angles, then finger channels.
float64[] posture
# The object that bears the person's weight.
string support
Hold[] holds
Activity[] activities
